import { readFileSync } from "node:fs";
import { packagePath } from "../../lib/package.ts";

/** A page's fenced blocks. `title` names the file that a block stands for, and `line` is that of its opening fence. */
export function blocksOf(page) {
  const text = readFileSync(packagePath(page), "utf8");
  return Array.from(text.matchAll(/^( *)```(\w*)(?: title="(.+)")?\n([\s\S]*?)^\1```$/gm), (match) => ({
    language: match[2],
    title: match[3],
    code: match[4],
    line: text.slice(0, match.index).split("\n").length,
  }));
}
