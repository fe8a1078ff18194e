import type { StepPolicy } from "../../db/schema/batch.ts";
import { settleQueries } from "../../db/transaction.ts";
import { linkSignals } from "../../lib/abort.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { Chunk } from "./chunk.ts";
import { ChunkCommitter } from "./chunk-committer.ts";
import { ChunkInput } from "./chunk-input.ts";
import { ChunkProcessor } from "./chunk-processor.ts";
import { ChunkTransaction } from "./chunk-transaction.ts";
import type { OpenWriter, Writer } from "./contracts.ts";
import { FaultPolicy } from "./fault-policy.ts";
import { digest } from "./identity.ts";
import type { RunningStep } from "./running-step.ts";
import { Sends } from "./sends.ts";
import { asOutOfStep } from "./step-fence.ts";
import type { ChunkSettings } from "./step-options.ts";
import { NO_ITEMS, recordsOf } from "./step-rows.ts";

function writerOf({ writer }: Pick<ChunkSettings, "writer">): Writer<unknown> {
  if (writer === undefined) return { kind: "none", open: async () => ({ statements: () => [] }) };
  if (typeof writer !== "function") return writer;
  return {
    kind: "function",
    open: async () => ({ write: (items, transaction) => settleQueries(writer(items, transaction)) }),
  };
}

export function policyOf(settings: Omit<ChunkSettings, "reader">): StepPolicy {
  const { size, skip, retry } = settings;
  return { size, skipLimit: skip?.limit, retryLimit: retry?.limit, writer: writerOf(settings).kind };
}

function refuseOtherKind(step: RunningStep, part: "reader" | "writer", kind: string | undefined): void {
  const stored = step.fence.context[part];
  if (stored === kind) return;
  const name = (found: string | undefined): string => (found ? `"${found}"` : "one that keeps no position");
  const message = `The checkpoint was made with another ${part}: ${name(stored)}, and the step now has ${name(kind)}. Go back to that ${part}, or abandon this execution and redo the instance from the start.`;
  throw new TidemarkError("refused", "CHECKPOINT_MISMATCH", message);
}

/** Checks the stored position against the reader and writer, opens the reader, and stores what its opening fixed. */
async function begin(
  step: RunningStep,
  settings: ChunkSettings,
  input: ChunkInput,
  writer: OpenWriter<unknown>,
): Promise<void> {
  const { context } = step.fence;
  const kinds = { reader: settings.reader.kind, writer: "append" in writer ? writerOf(settings).kind : undefined };
  if (kinds.writer && context.value !== undefined) {
    const message = "Partitions cannot share a file. Write them to a table, and export that in a later step.";
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  if (settings.flush === "step" && (kinds.writer || settings.send)) {
    const message =
      'flush: "step" is for steps whose effects are all in the database, so not with `send` or a file writer.';
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  step.fence.flushEach = settings.flush === "chunk";
  // With nothing committed, nothing is lost by going on with another reader or writer.
  const started = recordsOf(context.counts) > 0;
  if (started) refuseOtherKind(step, "reader", kinds.reader);
  if (started) refuseOtherKind(step, "writer", kinds.writer);
  if (context.reader !== kinds.reader) input.checkpoint = undefined;
  await input.open();
  if (!started)
    await step.fence.commit({ context: { ...context, ...kinds, counts: NO_ITEMS, checkpoint: input.checkpoint } });
}

async function loop(
  step: RunningStep,
  input: ChunkInput,
  processor: ChunkProcessor,
  committer: ChunkCommitter,
): Promise<void> {
  const { progress, run } = step;
  let records = recordsOf(step.fence.context.counts);
  /** The previous commit's answer may bring a stop, after which no new chunk is taken. */
  const catchUp = async (): Promise<void> => {
    progress.enter("write");
    await committer.drained();
    run.control.stopSignal.throwIfAborted();
  };
  for (;;) {
    if (committer.busy && !processor.mayRunAhead) await catchUp();
    progress.enter("read");
    const read = await input.next().catch(async (error: unknown) => {
      await committer.drained();
      step.setback = { at: `reading after record ${records}` };
      throw error;
    });
    if (!read) return;
    const chunk = new Chunk(read, records);
    records += chunk.records;
    try {
      await processor.prepare(chunk);
    } catch (error) {
      await committer.drained();
      committer.fail(chunk);
      throw error;
    }
    if (committer.busy && !committer.canSend) await catchUp();
    progress.enter("write");
    await committer.submit(chunk);
  }
}

/** From the stored checkpoint to the step's completion, or to the first error. */
async function pass(step: RunningStep, settings: ChunkSettings, writer: OpenWriter<unknown>): Promise<void> {
  const { fence, progress, run } = step;
  const policy = new FaultPolicy(step, settings);
  const sends = settings.send && new Sends(step, settings.send, settings.writer !== undefined);
  const committer = new ChunkCommitter(step, new ChunkTransaction(step, settings.reader, writer, policy), policy);
  const interrupted = linkSignals(step.signal, run.control.stopSignal, committer.failed);
  const input = new ChunkInput(step, settings.reader, settings.size, policy, interrupted.signal);
  try {
    await begin(step, settings, input, writer);
    await loop(step, input, new ChunkProcessor(step, settings, policy, committer, sends), committer);
  } finally {
    // An earlier chunk's failure outranks whatever ended the loop.
    if (committer.busy) progress.enter("write");
    await committer.drained().finally(() => input.close().finally(interrupted.release));
  }
  if ("publish" in writer) {
    progress.enter("publish");
    step.setback = { at: "publishing its output" };
    step.signal.throwIfAborted();
    await writer.publish(fence.context.output);
  }
  progress.finishAt(recordsOf(fence.context.counts));
  await step.complete(fence.context, {}, (store) => (sends ? [sends.forget(store)] : []));
}

/** The chunk loop, for `step.chunk` and for each partition. */
export function runChunks(step: RunningStep, settings: ChunkSettings): Promise<void> {
  const { fence, run, signal } = step;
  return step.untilCompleted(async () => {
    const writer = await writerOf(settings)
      .open({
        state: fence.context.writer === writerOf(settings).kind ? fence.context.output : undefined,
        sql: run.engine.database.work.sql,
        scope: digest(run.execution.effectScope, run.execution.instanceId, fence.name),
        signal,
      })
      .catch((error: unknown) => Promise.reject(asOutOfStep(error)));
    try {
      await pass(step, settings, writer);
    } finally {
      if ("close" in writer) await writer.close();
    }
  });
}
