import type { ItemCounts, SkipPhase } from "../../db/schema/batch.ts";
import type { Query, Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { looseJson } from "../../lib/loose-json.ts";
import { summarizeError } from "../../lib/stored-error.ts";
import { storableText } from "../../lib/text.ts";
import type { ReadChunk } from "./contracts.ts";
import type { RunningStep } from "./running-step.ts";
import type { Counters } from "./step-fence.ts";

const MAX_ITEM_LENGTH = 100_000;

interface Place {
  /** The record's number in the input, from 1. */
  position: number;
  line: number | undefined;
}

export interface Skip extends Place {
  phase: SkipPhase;
  error: unknown;
  item: unknown;
}

const DOING: Record<SkipPhase, string> = { read: "reading", process: "processing", send: "sending", write: "writing" };

/** A chunk on its way from the reader to its commit. */
export class Chunk {
  readonly read: ReadChunk<unknown>;
  /** What is left for the writer. */
  outputs: unknown[];
  /** The index of each output's item, or undefined while the two lists are the same length. */
  sources: number[] | undefined;
  filtered = 0;
  skips: Skip[] = [];
  rollbacks = 0;
  /** Where the error that ends the step happened, in words. */
  failedAt: string | undefined;
  readonly #recordsBefore: number;

  constructor(read: ReadChunk<unknown>, recordsBefore: number) {
    this.read = read;
    this.outputs = read.items;
    this.#recordsBefore = recordsBefore;
  }

  get records(): number {
    return this.read.items.length + (this.read.bad?.length ?? 0);
  }

  placeOfItem(index: number): Place {
    const badBefore = this.read.bad?.filter((bad) => bad.index <= index).length ?? 0;
    return { position: this.#recordsBefore + index + badBefore + 1, line: this.read.lines?.[index] };
  }

  placeOfOutput(index: number): Place {
    return this.placeOfItem(this.sources?.[index] ?? index);
  }

  /** The skips that its unreadable records would be. */
  badRecords(): Skip[] {
    return (this.read.bad ?? []).map(({ index, error, line, raw }, badBefore) => ({
      phase: "read",
      position: this.#recordsBefore + index + badBefore + 1,
      line,
      error,
      item: raw,
    }));
  }

  blame(phase: SkipPhase, place?: Place): void {
    const all = `records ${this.#recordsBefore + 1} to ${this.#recordsBefore + this.records}`;
    const one = place && `record ${place.position}${place.line === undefined ? "" : ` (line ${place.line})`}`;
    this.failedAt ??= `${DOING[phase]} ${one ?? all}`;
  }

  /** Throws if this skip, on top of `earlier` ones in other chunks, is one more than the limit. */
  addSkip(skip: Skip, earlier: number, limit: number): void {
    this.skips.push(skip);
    this.checkSkipLimit(earlier, limit);
  }

  checkSkipLimit(earlier: number, limit: number): void {
    const excess = this.skips[Math.max(limit - earlier, 0)];
    if (!excess) return;
    this.blame(excess.phase, excess);
    const message = `More than ${limit} records would be skipped. Correct the input or raise skip.limit, then restart.`;
    throw new TidemarkError("failed", "SKIP_LIMIT_EXCEEDED", message, { cause: excess.error });
  }

  /** The official counters' share of this chunk, once it commits. A skipped send counts as a process skip. */
  counters(): Required<Counters> {
    const skipped = { read: 0, process: 0, send: 0, write: 0 };
    for (const { phase } of this.skips) skipped[phase]++;
    return {
      read: this.read.items.length,
      filtered: this.filtered,
      written: this.outputs.length - skipped.write,
      readSkips: skipped.read,
      processSkips: skipped.process + skipped.send,
      writeSkips: skipped.write,
      commits: this.records > 0 ? 1 : 0,
      rollbacks: this.rollbacks,
    };
  }

  addedTo(counts: ItemCounts): ItemCounts {
    const { read, written, filtered } = this.counters();
    return {
      read: counts.read + read,
      written: counts.written + written,
      filtered: counts.filtered + filtered,
      skipped: counts.skipped + this.skips.length,
    };
  }

  /** Whatever the item or its error holds, the record of a skip must be one that PostgreSQL accepts. */
  skipStatements({ sql, s }: Store, { fence, run }: RunningStep): Query[] {
    if (this.skips.length === 0) return [];
    const rows = this.skips.map(({ phase, position, line, error, item }) => {
      const stored = run.log.describe(error);
      const text = looseJson(item);
      return {
        phase,
        position,
        line,
        name: stored.name,
        code: stored.code,
        message: stored.cause ? summarizeError(stored) : stored.message,
        item: text === undefined ? null : storableText(text, MAX_ITEM_LENGTH),
      };
    });
    return [
      sql`
        insert into ${s}.tidemark_skip
          (step_execution_id, position, line, chunk, phase, error_name, error_code, error_message, item)
        select step_execution_id, position, line, commit_count + 1, phase, name, code, message, item
        from ${s}.batch_step_execution, json_to_recordset(${JSON.stringify(rows)}::text::json)
          as skip(phase text, position bigint, line bigint, name text, code text, message text, item text)
        where step_execution_id = ${fence.id}`,
    ];
  }
}
