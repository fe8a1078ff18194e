import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { blocksOf } from "./blocks.ts";

function patched(text, diff) {
  const before = diff.replace(/^\+.*\n/gm, "").replace(/^./gm, "");
  expect(text).toContain(before);
  return text.replace(before, () => diff.replace(/^-.*\n/gm, "").replace(/^./gm, ""));
}

/**
 * Does what docs/tutorial.md says, in order: saves or applies each titled block, and runs each `npx` command with `programs`.
 * A command's comment is what is expected of it.
 */
export async function followTutorial(cwd, programs) {
  let node: ReturnType<typeof programs.tidemark>;
  for (const { language, title, code } of blocksOf("docs/tutorial.md")) {
    if (title) {
      mkdirSync(dirname(join(cwd, title)), { recursive: true });
      writeFileSync(
        join(cwd, title),
        language === "diff" ? patched(readFileSync(join(cwd, title), "utf8"), code) : code,
      );
    }
    // The caller provides the packages.
    const lines = language === "sh" ? code.split("\n").filter((line) => line && !line.startsWith("npm install")) : [];
    for (const line of lines) {
      const [, program, args, verb, value] = /^npx (\w+) (.*?) +# (exits|prints|keeps) (.*)$/.exec(line);
      const running = programs[program](...args.split(" "));
      if (verb === "keeps") {
        node = running;
        await node.printed(/Tidemark is running/);
        continue;
      }
      const { code: exitCode, stdout, stderr } = await running;
      expect(exitCode, `${line}\n${stdout}${stderr}`).toBe(verb === "exits" ? Number(value) : 0);
      if (verb === "prints") expect(stdout, line).toContain(value);
    }
  }
  node.ctrlC();
  expect((await node).code).toBe(0);
}
