import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commandLine } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

test("in an empty folder, with no package installed, the command that init prints works", async () => {
  const tidemark = commandLine({ cwd: emptyFolder() });
  const [, command] = /npx tidemark (run .*)/.exec((await tidemark("init")).stdout);
  const { result } = await tidemark(...command.split(" "), "--json").json();
  expect(result).toEqual({ loaded: 25, total: "965.65" });
});

test.each(["tidemark.config.mjs", "data/sample-orders.csv"])("init writes nothing if %s exists", async (name) => {
  const cwd = emptyFolder();
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), "mine");
  const before = readdirSync(cwd, { recursive: true });
  expect(await commandLine({ cwd })("init")).toMatchObject({ code: 3, stderr: expect.stringContaining(name) });
  expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  expect(readFileSync(join(cwd, name), "utf8")).toBe("mine");
});
