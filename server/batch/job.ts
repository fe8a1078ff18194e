import { z } from "zod";
import { TidemarkError } from "../../lib/errors.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import { callback, nameOption, parseOptions, suggestion, timeoutOption } from "../../lib/options.ts";
import {
  type InputOf,
  inputJsonSchema,
  type JsonSchema,
  type OutputOf,
  type Schema,
  schemaOption,
} from "../../lib/standard-schema.ts";
import type { UserLog } from "../../lib/user-log.ts";
import type {
  DefaultProcessed,
  DefaultSent,
  OptionName,
  Partitioned,
  PartitionedOptions,
  ProcessResult,
  Steps,
} from "./step-api.ts";
import { type PartitionedSettings, partitionedOptions } from "./step-options.ts";

export interface JobContext<Params> {
  params: Params;
  step: Steps;
  /** Lines go to the execution's log in the console, and to the node's own log. */
  log: UserLog;
}

interface CommonJobOptions<Input, Params, Result> {
  name: string;
  /** Starts from the top on every execution. What it returns is the instance's stored result. */
  run: (context: JobContext<Params>) => Result;
  /** Whether a failed or stopped instance may go on. Default true. */
  restartable?: boolean;
  /** Executions that run at once across the cluster. Further ones wait as STARTING. */
  concurrency?: number;
  timeoutMs?: number;
  /** The next instance's parameters, given the newest instance's. */
  next?: (previous: Input | undefined) => Input | PromiseLike<Input>;
  /** Change it when the code can no longer go on from an older execution's steps. Default 1. */
  version?: string | number;
  /** `manual`: a dead node's execution stays STARTED until an operator recovers it. */
  recovery?: "automatic" | "manual";
  partitioned?: readonly Partitioned[];
}

type ParamName<S extends Schema> = keyof InputOf<S> & string;

interface JobOptions<S extends Schema, Result> extends CommonJobOptions<InputOf<S>, OutputOf<S>, Result> {
  params: S;
  /** The parameters that name an instance. Launching again with the same ones restarts it. */
  identity: readonly ParamName<S>[];
  /** Parameters that are masked wherever they are shown, and never logged. */
  secret?: readonly ParamName<S>[];
}

type NoParams = Record<string, never>;

interface PlainJobOptions<Result> extends CommonJobOptions<NoParams, NoParams, Result> {
  params?: undefined;
  identity?: readonly never[];
}

export interface PartitionedDefinition extends Partitioned {
  readonly settings: PartitionedSettings;
}

const JOB = Symbol.for("tidemark.job");
const PARTITIONED = Symbol.for("tidemark.partitioned");

function branded(brand: symbol): (value: unknown) => boolean {
  return (value) => typeof value === "object" && value !== null && brand in value;
}

const jobOptions = z.strictObject({
  name: nameOption(),
  run: callback<(context: JobContext<unknown>) => unknown>(),
  params: schemaOption.optional(),
  identity: z.array(z.string()).optional(),
  secret: z.array(z.string()).default([]),
  restartable: z.boolean().default(true),
  concurrency: z.int().min(1).max(1_000_000).optional(),
  timeoutMs: timeoutOption,
  next: callback<(previous: JsonObject | undefined) => unknown>().optional(),
  version: nameOption().or(z.number()).default(1).transform(String),
  recovery: z.enum(["automatic", "manual"]).default("automatic"),
  partitioned: z
    .array(z.custom<PartitionedDefinition>(branded(PARTITIONED), "expected a step from definePartitioned"))
    .default([]),
});

/** A job, whatever its parameters and result. */
export interface AnyJob extends Readonly<z.output<typeof jobOptions>> {
  readonly identity: string[];
  readonly paramsJsonSchema: JsonSchema;
}

export interface Job<Input = unknown, Result = unknown> extends AnyJob {
  /** For type inference only. */
  readonly "~input"?: Input;
  readonly "~result"?: Result;
}

export function isJob(value: unknown): value is AnyJob {
  return branded(JOB)(value);
}

function checkNames(job: AnyJob): void {
  const refuse = (problem: string): never => {
    throw new TidemarkError("invalid", "INVALID_OPTION", `Job "${job.name}": ${problem}`);
  };
  const { properties, type } = job.paramsJsonSchema;
  if (type !== "object" || !properties)
    refuse("params must describe an object, such as z.object({ day: z.iso.date() }).");
  const declared = Object.keys(properties ?? {});
  for (const option of ["identity", "secret"] as const) {
    const unknown = job[option].find((name) => !declared.includes(name));
    if (unknown) refuse(`${option} names "${unknown}", which is not in params.${suggestion(unknown, declared)}`);
  }
  if (new Set(job.partitioned.map(({ name }) => name)).size < job.partitioned.length) {
    refuse("two of its partitioned steps have the same name. Rename one.");
  }
}

/** A named function whose steps are skipped on a restart once they are complete. */
export function defineJob<S extends Schema, Result>(options: JobOptions<S, Result>): Job<InputOf<S>, Awaited<Result>>;
export function defineJob<Result>(options: PlainJobOptions<Result>): Job<NoParams, Awaited<Result>>;
export function defineJob(options: { name: string }): Job {
  const subject = `Job "${options?.name}"`;
  const parsed = parseOptions(jobOptions, options, subject);
  if (parsed.params && !parsed.identity) {
    const message = `${subject}: identity is required with params. List the parameters that name an instance, such as identity: ["day"].`;
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  const paramsJsonSchema = parsed.params
    ? inputJsonSchema(parsed.params, `${subject}: params`)
    : { type: "object", properties: {} };
  const job = { ...parsed, identity: parsed.identity ?? [], paramsJsonSchema, [JOB]: true };
  checkNames(job);
  return job;
}

/** Leaves room for `:partition9999` in the official column. */
const partitionedName = nameOption(86);

/** The chunk step that each partition runs. List it under the job's `partitioned`. */
export function definePartitioned<
  Value = Json,
  Item = unknown,
  Given extends OptionName = never,
  Processed extends ProcessResult = DefaultProcessed<Given, Item>,
  Sent = DefaultSent<Given>,
>(
  name: string,
  options: PartitionedOptions<Value, Item, Processed, Sent> & { [Option in Given]?: unknown },
): Partitioned<Value> {
  const subject = `Partitioned step "${name}"`;
  const definition = {
    name: parseOptions(partitionedName, name, subject),
    settings: parseOptions(partitionedOptions, options, subject),
    [PARTITIONED]: true,
  };
  return definition;
}
