import { TidemarkError } from "../../lib/errors.ts";
import type { Reader } from "../batch/contracts.ts";
import { inputChanged } from "./errors.ts";

type Checkpoint = { position: number; length: number };

/** Reads items that are in memory, by position. A restart must be given the same items in the same order. */
export function arrayReader<Item>(items: readonly Item[]): Reader<Item> {
  if (!Array.isArray(items)) {
    const message = "arrayReader: expected an array. Await a promise first, and use defineReader for a generator.";
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  return {
    kind: "array",
    describe: (checkpoint) => `item ${(checkpoint as Checkpoint).position}`,
    async open({ checkpoint, size, report }) {
      const { length } = items;
      const saved = checkpoint as Checkpoint | undefined;
      let position = saved?.position ?? 0;
      if (saved && position > 0 && saved.length !== length) {
        throw inputChanged(`The array had ${saved.length} items and now has ${length}`);
      }
      report({ total: length });
      return {
        checkpoint: { position, length },
        async read() {
          const chunk = items.slice(position, Math.min(position + size, length));
          position += chunk.length;
          return chunk.length === 0 ? null : { items: chunk, checkpoint: { position, length } };
        },
        async close() {},
      };
    },
  };
}
