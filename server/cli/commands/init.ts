import { constants, copyFileSync, lstatSync, mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Command } from "commander";
import { TidemarkError } from "../../../lib/errors.ts";
import { packagePath } from "../../../lib/package.ts";
import { findProject } from "../find-project.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../terminal/output.ts";

const CONFIG = "tidemark.config.ts";
const SAMPLE = "data/sample-orders.csv";

function init({ config, json }: GlobalOptions): void {
  const configFile = config ?? findProject(undefined).configFile ?? CONFIG;
  const copies = [
    { from: CONFIG, to: relative("", configFile) },
    { from: SAMPLE, to: relative("", join(dirname(configFile), SAMPLE)) },
  ];
  const taken = copies.find(({ to }) => lstatSync(to, { throwIfNoEntry: false }));
  if (taken) {
    const message = `${taken.to} exists already, so nothing was written. Move it away, or run \`tidemark init\` in another folder.`;
    throw new TidemarkError("refused", "PROJECT_EXISTS", message);
  }
  for (const { from, to } of copies) {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(packagePath("server/cli/template", from), to, constants.COPYFILE_EXCL);
  }
  const created = copies.map(({ to }) => to);
  const flag = config === undefined ? "" : ` --config ${config}`;
  const words = `Created ${created.join(" and ")}.

Run the sample job:
  npx tidemark run import-orders${flag} day=${new Date().toJSON().slice(0, 10)}

Start the scheduler and the console:
  npx tidemark start${flag}`;
  printResult({ json }, { created }, words);
}

export function register(program: Command): void {
  program
    .command("init")
    .description("create a small working project in this folder")
    .action(() => init(program.opts()));
}
