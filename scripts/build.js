// Builds the server and the console, or those of them that are named. A part whose sources have not changed is
// left alone, since npm runs `prepare` on every install and pack, and twice for an install from git.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PARTS = {
  server: {
    command: ["tsdown", "--logLevel=warn"],
    output: "dist",
    sources: ["db", "lib", "server", "tsdown.config.ts"],
  },
  console: {
    command: ["next", "build"],
    output: ".next",
    sources: ["app", "components", "lib/param-text.ts", "next.config.mjs", "postcss.config.mjs"],
  },
};

function filesIn(path) {
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

function digestOf(sources) {
  const hash = createHash("sha256");
  const files = ["package.json", ...sources].flatMap(filesIn).filter((file) => !/\.test\.tsx?$/.test(file));
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const { command, output, sources } = PARTS[name];
  const stamp = join(output, "sources.sha256");
  const digest = digestOf(sources);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) continue;

  // Everything goes to stderr, because `npm pack` and `npm run bench` print their results on stdout.
  console.error(`Building the ${name}`);
  rmSync(stamp, { force: true });
  const env = { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const { status, error } = spawnSync(join("node_modules/.bin", command[0]), command.slice(1), {
    env,
    stdio: [0, 2, 2],
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
  if (existsSync(join(output, "node_modules"))) {
    throw new Error(`${output}/node_modules holds links that \`npm pack\` drops. Keep server packages out of app/.`);
  }
  writeFileSync(stamp, digest);
}
