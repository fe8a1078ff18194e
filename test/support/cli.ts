import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import postgres from "postgres";
import { onTestFinished } from "vitest";
import { packagePath } from "../../lib/package.ts";
import { createEmptyDatabase } from "./server.ts";

const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
// The build starts several times faster, so scripts/test, which has just made it, asks for it.
const ENTRY = process.env.TIDEMARK_TEST_BUILD
  ? [packagePath("bin/tidemark.js")]
  : ["--import", tsx, packagePath("server/cli/main.ts")];

const EXAMPLE = packagePath("examples/birdstrikes/tidemark.config.ts");

/**
 * Makes a function that runs the command line as a real process, leading a process group as it does in a shell.
 * Await its result for `{ code, stdout, stderr }`, or use its members while it runs.
 */
export function commandLine({ cwd, env = {}, program = [process.execPath, ...ENTRY] }) {
  return (...args) => {
    const child = spawn(program[0], [...program.slice(1), ...args.map(String)], {
      cwd,
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
      detached: true,
    });
    const output = { stdout: "", stderr: "" };
    const changes = new EventEmitter();
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
        changes.emit("output");
      });
    }
    let ended = false;
    const result = once(child, "close").then(([code]) => {
      ended = true;
      changes.emit("output");
      return { code, ...output };
    });
    onTestFinished(async () => {
      child.kill("SIGKILL");
      await result;
    });
    return Object.assign(result, {
      child,
      ctrlC: () => process.kill(-child.pid, "SIGINT"),
      /** The first match of `pattern` in what it prints. */
      async printed(pattern) {
        for (;;) {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (match) return match;
          if (ended) throw new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
          await once(changes, "output");
        }
      },
      /** What it printed under --json, once it has succeeded. */
      async json() {
        const { code, stdout, stderr } = await result;
        if (code !== 0) throw new Error(`It exited ${code}:\n${stderr}`);
        return JSON.parse(stdout);
      },
    });
  };
}

/** A new, empty database with a client, dropped when the test ends. */
export async function scratchDatabase() {
  const { url, drop } = await createEmptyDatabase();
  const sql = postgres(url, { max: 2, onnotice: () => {} });
  onTestFinished(() => sql.end({ timeout: 0 }).then(drop));
  return { url, sql };
}

/** The example's command line on a new database. */
export async function exampleProject(env = {}) {
  const { url, sql } = await scratchDatabase();
  const variables = { DATABASE_URL: url, TIDEMARK_CONFIG: EXAMPLE, ...env };
  return { url, sql, tidemark: commandLine({ cwd: packagePath(), env: variables }) };
}

/** For `expect.poll`, where another process's progress shows only in the database. */
export const PATIENTLY = { timeout: 60_000, interval: 25 };
