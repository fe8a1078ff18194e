import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { MASK } from "../../lib/stored-error.ts";
import { storableText } from "../../lib/text.ts";
import { findExecution, isAutomatic, type StoredExecution, throwIfRefused } from "./execution-facts.ts";
import { digest, type JobParameter, jobKey, jobParameters } from "./identity.ts";
import type { AnyJob } from "./job.ts";
import { prepareInput } from "./params.ts";
import {
  type ExecutionSeed,
  type Launched,
  type Origin,
  queueExecution,
  replaceParameters,
  reserveExecution,
} from "./queue.ts";
import { launchRefusal, purgedRefusal, redoRefusal } from "./rules.ts";

/** A launch whose parameters have been accepted. Making one touches no table. */
export interface LaunchPlan {
  job: AnyJob;
  input: JsonObject;
  parameters: JobParameter[];
}

/** For a trigger with no `params`, its `slot` joins the identity as `scheduledAt`. */
export async function planLaunch(job: AnyJob, params: unknown, slot?: Date): Promise<LaunchPlan> {
  if (!slot || params !== undefined) {
    const input = await prepareInput(job, params);
    return { job, input, parameters: jobParameters(job, input, job.identity) };
  }
  const extra = { scheduledAt: slot.toISOString() };
  const input = await prepareInput(job, job.paramsJsonSchema.properties?.scheduledAt ? extra : {});
  return { job, input, parameters: jobParameters(job, { ...input, ...extra }, [...job.identity, "scheduledAt"]) };
}

/** The parameters that follow those of the job's newest instance, whatever became of it. */
export async function nextParams({ sql, s }: Store, job: AnyJob): Promise<unknown> {
  if (!job.next) {
    const message = `Job "${job.name}" has no \`next\` option, so its next instance is not known. Give the parameters instead.`;
    throw new TidemarkError("refused", "NO_NEXT_INSTANCE", message);
  }
  const [newest] = await sql<{ input: JsonObject }[]>`
    select x.input from ${s}.batch_job_execution e join ${s}.tidemark_execution x using (job_execution_id)
    where e.job_instance_id = (
      select job_instance_id from ${s}.batch_job_instance i
      where job_name = ${job.name} and not exists (
        select from ${s}.tidemark_instance d where d.job_instance_id = i.job_instance_id and redo_of is not null)
      order by job_instance_id desc limit 1)
    order by job_execution_id desc limit 1`;
  return job.next(newest?.input);
}

/** The instance that a set of parameters stands for: the first one with them, or else its newest redo. */
interface Target {
  originalId: number;
  instanceId: number;
  redoNumber: number;
  latest: StoredExecution | undefined;
  /** It has ended, and retention has left only the instance's own row. */
  purged?: boolean;
}

/** A restart locks only the redo that it belongs to, so a launch has to lock that as well as the original. */
async function targetOf(store: Store, job: AnyJob, originalId: number, lock: "lock" | "read"): Promise<Target> {
  const { sql, s } = store;
  const [redo] = await sql<{ id: string; redo_number: number }[]>`
    select job_instance_id as id, redo_number
    from ${s}.tidemark_instance join ${s}.batch_job_instance instance using (job_instance_id)
    where redo_of = ${originalId} order by redo_number desc limit 1
    ${lock === "lock" ? sql`for no key update of instance` : sql``}`;
  const instanceId = redo ? Number(redo.id) : originalId;
  const found = await findExecution(store, { instanceId });
  const latest = found && { ...found, definedVersion: job.version, restartable: job.restartable };
  return { originalId, instanceId, redoNumber: redo?.redo_number ?? 0, latest, purged: !latest };
}

/** The instance that this launch would go on with, if there is one. Takes no lock. */
export async function findTarget(store: Store, plan: LaunchPlan): Promise<Target | undefined> {
  const { sql, s } = store;
  const [instance] = await sql<{ id: string }[]>`
    select job_instance_id as id from ${s}.batch_job_instance
    where job_name = ${plan.job.name} and job_key = ${jobKey(plan.parameters)}`;
  return instance && targetOf(store, plan.job, Number(instance.id), "read");
}

/** Locks the instance, creating it if need be. Of two first launches, the second waits here on the unique key. */
async function lockInstance(store: Store, jobName: string, key: string): Promise<{ id: number; created: boolean }> {
  const { sql, s } = store;
  for (;;) {
    const [row] = await sql<{ id: number; created: boolean }[]>`
      with found as (
        select job_instance_id from ${s}.batch_job_instance where job_name = ${jobName} and job_key = ${key}
        for no key update
      ), created as (
        insert into ${s}.batch_job_instance (job_instance_id, version, job_name, job_key)
        select nextval(format('%I.batch_job_instance_seq', ${store.schema}::text)), 0, ${jobName}, ${key}
        where not exists (select from found)
        on conflict (job_name, job_key) do nothing
        returning job_instance_id
      )
      select job_instance_id::float8 as id, false as created from found
      union all select job_instance_id, true from created`;
    if (row) return row;
  }
}

/** A redo is told from its original by one more identifying parameter, so its key is a true Spring Batch key. */
function withRedo(parameters: JobParameter[], redoNumber: number): JobParameter[] {
  if (redoNumber === 0) return parameters;
  return [...parameters, { name: "tidemark.redo", type: "java.lang.Long", value: `${redoNumber}`, identifying: true }];
}

async function createRedo(store: Store, plan: LaunchPlan, target: Target, reason: string): Promise<Target> {
  const { sql, s } = store;
  if (!target.purged) throwIfRefused(redoRefusal(target.latest));
  const redoNumber = target.redoNumber + 1;
  const { id } = await lockInstance(store, plan.job.name, jobKey(withRedo(plan.parameters, redoNumber)));
  await sql`
    insert into ${s}.tidemark_instance (job_instance_id, redo_of, redo_number, redo_reason)
    values (${id}, ${target.originalId}, ${redoNumber}, ${storableText(reason, 2000)})`;
  return { originalId: target.originalId, instanceId: id, redoNumber, latest: undefined };
}

function seedOf({ job, input, parameters }: LaunchPlan, { instanceId, redoNumber }: Target): ExecutionSeed {
  return {
    instanceId,
    jobName: job.name,
    jobVersion: job.version,
    policy: { restartable: job.restartable, recovery: job.recovery, secret: job.secret },
    input,
    effectScope: digest(job.name, jobKey(parameters)),
    parameters: withRedo(parameters, redoNumber).map((parameter) => ({
      ...parameter,
      value: job.secret.includes(parameter.name) ? MASK : storableText(parameter.value, 2500),
    })),
  };
}

/**
 * Queues an execution of a new instance, or of one that failed or was stopped. Run it in a READ COMMITTED
 * transaction, and roll that back if it throws: the checks read in new statements once the instance is locked,
 * so of two launches at once the second sees the first.
 */
export async function launch(store: Store, plan: LaunchPlan, origin: Origin, redoReason?: string): Promise<Launched> {
  const { id, created } = await lockInstance(store, plan.job.name, jobKey(plan.parameters));
  let target: Target = created
    ? { originalId: id, instanceId: id, redoNumber: 0, latest: undefined }
    : await targetOf(store, plan.job, id, "lock");
  if (redoReason !== undefined) target = await createRedo(store, plan, target, redoReason);
  if (target.purged) throwIfRefused(purgedRefusal(plan.job.name, target.instanceId));
  const { latest } = target;
  const seed = seedOf(plan, target);
  if (!latest) return queueExecution(store, seed, origin);

  // Running the command again after a kill takes up the resume that the takeover queued.
  const resumable = latest.queued && isAutomatic(latest) && latest.jobVersion === plan.job.version;
  if (resumable && origin.reservedFor && (await reserveExecution(store, latest.id, origin.reservedFor))) {
    await replaceParameters(store, latest.id, seed);
    return { executionId: latest.id, instanceId: latest.instanceId, status: "STARTING" };
  }
  throwIfRefused(launchRefusal(latest));
  return queueExecution(store, seed, origin);
}
