#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/server/cli/main.js", import.meta.url);
if (existsSync(main)) {
  await import(main);
} else {
  console.error(
    "Tidemark has not been built. In a checkout, run `npm run build`. If you installed it from git with --ignore-scripts, install it again without.",
  );
  process.exitCode = 1;
}
