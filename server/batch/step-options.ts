import { z } from "zod";
import type { Json } from "../../lib/json.ts";
import { callback, timeoutOption } from "../../lib/options.ts";
import { matchersOption, retryOption } from "../../lib/retry.ts";
import type { Reader, Writer } from "./contracts.ts";
import type { EffectContext, WriterFunction } from "./step-api.ts";

const common = { rerun: z.boolean().default(false), startLimit: z.int().min(1).optional(), timeoutMs: timeoutOption };

export const stepOptions = z.strictObject(common).prefault({});
export const runOptions = z.strictObject({ ...common, idempotent: z.boolean().default(false) }).prefault({});

const parallelism = z.int().min(1).max(10_000).default(1);

function opens(value: unknown): boolean {
  return typeof (value as { open?: unknown } | undefined)?.open === "function";
}

export const readerOption = z.custom<Reader<unknown>>(
  opens,
  "expected a reader, such as csvReader(path), tableReader(table, { key }) or arrayReader(items)",
);

const stages = {
  ...common,
  size: z.int().min(1).max(1_000_000),
  process: callback<(item: unknown, context: { signal: AbortSignal }) => unknown>().optional(),
  send: z
    .strictObject({
      key: callback<(item: unknown) => unknown>(),
      run: callback<(item: unknown, context: EffectContext) => unknown>(),
      idempotent: z.boolean().default(false),
      concurrency: parallelism,
    })
    .optional(),
  writer: z
    .custom<Writer<unknown> | WriterFunction<unknown>>(
      (value) => typeof value === "function" || opens(value),
      "expected a writer, such as tableWriter(table), or a function (items, { sql, db }) => …",
    )
    .optional(),
  skip: z.strictObject({ when: matchersOption, limit: z.int().min(0).or(z.literal(Infinity)).default(10) }).optional(),
  retry: retryOption.optional(),
  flush: z.enum(["chunk", "step"]).default("chunk"),
  concurrency: parallelism,
};

export const chunkOptions = z.strictObject({ ...stages, reader: readerOption });
export const partitionedOptions = z.strictObject({ ...stages, reader: callback<(value: Json) => unknown>() });

export type StepSettings = z.output<typeof stepOptions>;
export type ChunkSettings = z.output<typeof chunkOptions>;
export type PartitionedSettings = z.output<typeof partitionedOptions>;
