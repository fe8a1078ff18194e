import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** Drives a reader as the engine does, to its end or for `chunks` chunks. Checkpoints pass through JSON. */
export async function readAll(
  reader,
  { sql = undefined, size = 1000, checkpoint = undefined, chunks = Infinity } = {},
) {
  const controller = new AbortController();
  const result = { items: [], bad: [], lines: [], sizes: [], reports: [], checkpoint, atOpen: undefined };
  const report = (inputSize) => result.reports.push(inputSize);
  const open = await reader.open({ checkpoint, size, sql, signal: controller.signal, report });
  result.atOpen = result.reports.at(-1);
  result.checkpoint = open.checkpoint;
  try {
    while (result.sizes.length < chunks) {
      const chunk = await open.read();
      if (!chunk) break;
      result.items.push(...chunk.items);
      result.bad.push(...(chunk.bad ?? []));
      result.lines.push(...Array.from(chunk.lines ?? []));
      result.sizes.push(chunk.items.length + (chunk.bad?.length ?? 0));
      result.checkpoint = JSON.parse(JSON.stringify(chunk.checkpoint));
    }
  } finally {
    controller.abort();
    await open.close();
  }
  return result;
}

export function openWriter(writer, { sql = undefined, state = undefined, scope = "1-step" } = {}) {
  return writer.open({ sql, state, scope, signal: new AbortController().signal });
}

/** Writes the items as one chunk through a statement writer, and returns the number of statements. */
export async function writeRows(sql, writer, items) {
  const statements = (await openWriter(writer, { sql })).statements(items, sql);
  await sql.batch(statements);
  return statements.length;
}

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-files-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(content, name = "input.csv") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}
