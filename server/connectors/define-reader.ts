import type { Sql } from "postgres";
import { z } from "zod";
import { TidemarkError } from "../../lib/errors.ts";
import { type Json, toStored } from "../../lib/json.ts";
import { callback, parseOptions } from "../../lib/options.ts";
import type { InputSize, OpenReader, ReadChunk, Reader, ReaderContext } from "../batch/contracts.ts";

/** Items, and the position after them. They commit together: there is no checkpoint inside a batch. */
export interface Batch<Item, Checkpoint> extends InputSize {
  items: readonly Item[];
  checkpoint: Checkpoint;
}

export interface BatchContext<Checkpoint> {
  /** That of the last committed batch, or else `start`. */
  checkpoint: Checkpoint;
  /** The step's chunk size: a good size for a page. */
  size: number;
  /** The pool, outside any transaction. */
  sql: Sql;
  signal: AbortSignal;
}

type Batches<Item, Checkpoint> = AsyncIterable<Batch<Item, Checkpoint>> | Iterable<Batch<Item, Checkpoint>>;

export interface ReaderDefinition<Item, Checkpoint> {
  /** A restart refuses a checkpoint that was made under another name. Change it when checkpoints change meaning. */
  name?: string;
  /** The checkpoint of the first start. It also gives checkpoints their type. */
  start: Checkpoint;
  read(context: BatchContext<NoInfer<Checkpoint>>): Batches<Item, NoInfer<Checkpoint>>;
  /** A checkpoint in a few words, for logs and the console. */
  describe?(checkpoint: NoInfer<Checkpoint>): string;
}

type Definition = ReaderDefinition<unknown, Json | undefined>;

const definitionSchema = z.strictObject({
  name: z.string().min(1).max(100).optional(),
  start: z.custom<Json>().optional(),
  read: callback<Definition["read"]>(),
  describe: callback<NonNullable<Definition["describe"]>>().optional(),
});

/** Copies each batch as it is yielded, since the generator may go on to change what it gave. */
async function* checkedBatches(
  batches: Batches<unknown, Json | undefined>,
  report: ReaderContext["report"],
): AsyncGenerator<ReadChunk<unknown>, void> {
  for await (const batch of batches) {
    if (!Array.isArray(batch?.items) || batch.checkpoint === undefined) {
      const message = "defineReader: the generator must yield { items, checkpoint }, with an array and a JSON value.";
      throw new TidemarkError("invalid", "INVALID_BATCH", message);
    }
    const { items, checkpoint, total, estimated, backlog } = batch;
    if (total !== undefined || backlog !== undefined) report({ total, estimated, backlog });
    yield { items: [...items], checkpoint: toStored<unknown>(checkpoint, "The reader's checkpoint") as Json };
  }
}

function gather(
  batches: AsyncGenerator<ReadChunk<unknown>, void>,
  size: number,
): Omit<OpenReader<unknown>, "checkpoint"> {
  /** What the generator gave last, when it belongs to the next chunk: a batch that did not fit, or its error. */
  let held: ReturnType<typeof batches.next> | undefined;
  let waiting = false;
  return {
    async read() {
      let chunk: ReadChunk<unknown> | null = null;
      while (!chunk || chunk.items.length < size) {
        held ??= batches.next();
        waiting = true;
        const next: Awaited<typeof held> | undefined = await (chunk ? held.catch(() => undefined) : held).finally(
          () => {
            waiting = false;
          },
        );
        if (!next || next.done || (chunk && chunk.items.length + next.value.items.length > size)) break;
        held = undefined;
        const { items, checkpoint }: ReadChunk<unknown> = next.value;
        if (chunk) {
          for (const item of items) chunk.items.push(item);
          chunk.checkpoint = checkpoint;
          // An empty batch says that the source has nothing just now, so what is in hand should not wait.
          if (items.length === 0) break;
        } else if (items.length > 0) chunk = next.value;
      }
      return chunk;
    },
    async close() {
      // A generator ends only at its next `yield`, which one that ignores the signal may never reach.
      const ended = batches.return();
      if (waiting) ended.catch(() => {});
      else await ended;
    },
  };
}

/**
 * A reader from a generator of batches, which is given the last committed checkpoint. Small batches are gathered
 * up to the step's `size`; a larger one is a chunk by itself.
 */
export function defineReader<Item, Checkpoint>(definition: ReaderDefinition<Item, Checkpoint>): Reader<Item>;
export function defineReader<Item, Checkpoint = Json>(
  read: (context: BatchContext<Checkpoint | undefined>) => Batches<Item, NoInfer<Checkpoint>>,
): Reader<Item>;
export function defineReader(definition: unknown): Reader<unknown> {
  const options = typeof definition === "function" ? { read: definition } : definition;
  const { name, start, read, describe } = parseOptions(definitionSchema, options, "defineReader");
  return {
    kind: name === undefined ? "custom" : `custom:${name}`,
    describe: describe ?? ((checkpoint) => JSON.stringify(checkpoint)),
    async open({ checkpoint, size, sql, signal, report }) {
      const from = structuredClone(checkpoint === undefined ? start : checkpoint);
      const batches = checkedBatches(read({ checkpoint: from, size, sql, signal }), report);
      return { checkpoint, ...gather(batches, size) };
    },
  };
}
