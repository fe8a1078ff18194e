import { crc32 } from "node:zlib";
import { TidemarkError } from "../../lib/errors.ts";
import type { Reader } from "../batch/contracts.ts";
import { inputChanged } from "./errors.ts";
import { stringifyJson } from "./values/exact-json.ts";

/** `checksum` covers the items before `position`. Those after it may be corrected before a restart. */
type Checkpoint = { position: number; length: number; checksum: number };

/**
 * An item counts as what it was when first read, since the step may change it in place and read it again. This is
 * kept for each array, because a WeakMap of millions of items all but stops.
 */
const firstSeen = new WeakMap<readonly unknown[], { items: unknown[]; checksums: number[] }>();

function checksumOf(item: unknown): number {
  try {
    return crc32(stringifyJson(item));
  } catch {
    // An item without JSON is a valid item, of which only the place is known.
    return 0;
  }
}

/** Adds the items from `start` up to `end` to `checksum`. */
function extend(checksum: number, items: readonly unknown[], start: number, end: number): number {
  const seen = firstSeen.get(items) ?? { items: [], checksums: [] };
  firstSeen.set(items, seen);
  for (let at = start; at < end; at++) {
    if (at < seen.items.length && seen.items[at] === items[at]) continue;
    seen.items[at] = items[at];
    seen.checksums[at] = checksumOf(items[at]);
  }
  return crc32(Uint32Array.from(seen.checksums.slice(start, end)), checksum);
}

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
      let checksum = extend(0, items, 0, position);
      if (position > 0 && checksum !== saved?.checksum) {
        throw inputChanged(
          `The array's first ${position} items are not those that were read (a list that an earlier step returns stays the same)`,
        );
      }
      report({ total: length });
      return {
        checkpoint: { position, length, checksum },
        async read() {
          const chunk = items.slice(position, Math.min(position + size, length));
          position += chunk.length;
          if (chunk.length === 0) return null;
          checksum = extend(checksum, items, position - chunk.length, position);
          return { items: chunk, checkpoint: { position, length, checksum } };
        },
        async close() {},
      };
    },
  };
}
