import type { Row } from "postgres";
import { batchAsMember } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { Query, Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { toStored } from "../../lib/json.ts";
import { isStorableText } from "../../lib/text.ts";
import type { RunningStep } from "./running-step.ts";
import type { ChunkSettings } from "./step-options.ts";

const MAX_KEY_LENGTH = 200;

type SendSettings = NonNullable<ChunkSettings["send"]>;

/**
 * Runs a step's outside effects, and records each as it ends. One that is not idempotent is also
 * recorded before it begins, so that a takeover can tell that it is in doubt.
 */
export class Sends {
  readonly #step: RunningStep;
  readonly #settings: SendSettings;
  readonly #keepResults: boolean;
  readonly #keyPrefix: string;
  /** This chunk's sends by key, recorded or under way. */
  #known = new Map<string, Promise<unknown>>();
  readonly #waiting: { key: string; done: boolean; result: string | undefined }[] = [];
  #lastCommit: Promise<unknown> = Promise.resolve();

  constructor(step: RunningStep, settings: SendSettings, keepResults: boolean) {
    this.#step = step;
    this.#settings = settings;
    this.#keepResults = keepResults;
    this.#keyPrefix = step.effectKey;
  }

  keyOf(item: unknown): string {
    const given = this.#settings.key(item);
    const key = typeof given === "number" || typeof given === "bigint" ? `${given}` : given;
    if (typeof key === "string" && key !== "" && key.length <= MAX_KEY_LENGTH && isStorableText(key)) return key;
    const message = `send.key must return a string of 1 to ${MAX_KEY_LENGTH} characters that names the effect, such as the item's id.`;
    throw new TidemarkError("invalid", "INVALID_SEND_KEY", message);
  }

  #ofStep({ sql }: Store): Query {
    const { run, fence } = this.#step;
    return sql`job_instance_id = ${run.execution.instanceId} and step_name = ${fence.name}`;
  }

  /** Fenced like a chunk: the share lock holds off an interruption of the step, and sees one that came first. */
  async #execute(statement: (store: Store) => Query): Promise<Row[]> {
    const { run, fence, signal } = this.#step;
    const { database, member } = run.engine;
    const { sql, s } = database.work;
    const [held, rows] = await throughOutage(signal, () =>
      batchAsMember(database.work, { nodeId: member.id, stepId: fence.id }, [
        sql`
          select from ${s}.batch_step_execution
          where step_execution_id = ${fence.id} and status in ('STARTED', 'STOPPING') for share`,
        statement(database.work),
      ]),
    );
    if (held?.length === 0) run.control.abort(`Step "${fence.name}" is no longer this node's.`);
    signal.throwIfAborted();
    return rows ?? [];
  }

  /** Begins a chunk: finds which of its keys an earlier attempt has already sent. */
  async recall(keys: string[]): Promise<void> {
    const rows = await this.#execute(
      (store) => store.sql`
        select key, result from ${store.s}.tidemark_send where ${this.#ofStep(store)} and key = any(${keys}) and done`,
    );
    this.#known = new Map(
      rows.map(({ key, result }) => [key, Promise.resolve(result === null ? undefined : JSON.parse(result))]),
    );
  }

  send(key: string, item: unknown): Promise<unknown> {
    let sending = this.#known.get(key);
    if (!sending) {
      sending = this.#run(key, item);
      this.#known.set(key, sending);
      sending.catch(() => this.#known.delete(key));
    }
    return sending;
  }

  /** Records that come while a commit is under way share the next one. */
  #record(key: string, done: boolean, result?: unknown): Promise<unknown> {
    const { run, fence } = this.#step;
    if (this.#waiting.push({ key, done, result: JSON.stringify(result) }) > 1) return this.#lastCommit;
    const commit = (): Promise<unknown> => {
      const records = JSON.stringify(this.#waiting.splice(0));
      return this.#execute(
        ({ sql, s }) => sql`
          insert into ${s}.tidemark_send as known (job_instance_id, step_name, key, done, result)
          select ${run.execution.instanceId}, ${fence.name}, key, done, result
          from json_to_recordset(${records}::text::json) as send(key text, done boolean, result text)
          on conflict (job_instance_id, step_name, key) do update set done = excluded.done, result = excluded.result
          where not known.done`,
      );
    };
    this.#lastCommit = this.#lastCommit.then(commit, commit);
    return this.#lastCommit;
  }

  async #run(key: string, item: unknown): Promise<unknown> {
    const { run, idempotent } = this.#settings;
    const { signal, fence } = this.#step;
    if (!idempotent) await this.#record(key, false);
    let returned: unknown;
    try {
      returned = await run(item, { key: `${this.#keyPrefix}:${key}`, signal });
    } catch (error) {
      if (idempotent) throw error;
      await this.#execute(
        (store) =>
          store.sql`delete from ${store.s}.tidemark_send where ${this.#ofStep(store)} and key = ${key} and not done`,
      );
      throw error;
    }
    const result = this.#keepResults ? toStored(returned, `What send.run returned in step "${fence.name}"`) : undefined;
    await this.#record(key, true, result);
    return result;
  }

  /** A completed step is never resumed, so its records go with its last commit. */
  forget(store: Store): Query {
    return store.sql`delete from ${store.s}.tidemark_send where ${this.#ofStep(store)}`;
  }
}
