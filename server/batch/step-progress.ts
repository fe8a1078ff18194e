import { batchAsMember } from "../../db/fence.ts";
import type { StepPhase } from "../../db/schema/batch.ts";
import type { Query, Store } from "../../db/store.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import type { InputSize } from "./contracts.ts";
import type { Engine } from "./engine.ts";

const REPORT_MS = 1000;
const MAX_SAMPLES = 180;
/** Kept at full resolution: the first commits, so that a short run has a chart, and the latest, for the rate. */
const DENSE_SAMPLES = 40;

type Sample = [elapsedMs: number, records: number, commits: number];

/** What the console shows of a step beyond its counters. It is reported on the side, so a chunk pays nothing for it. */
export class StepProgress {
  retries = 0;
  readonly #engine: Engine;
  readonly #stepId: number;
  readonly #startedAt = performance.now();
  readonly #timer: NodeJS.Timeout;
  #size: InputSize = {};
  #phase: StepPhase | undefined;
  #phaseSince = this.#startedAt;
  #samples: Sample[];
  #latest: Sample;
  #changed = false;
  #reporting = false;

  constructor(engine: Engine, stepId: number, resumedAt: number) {
    this.#engine = engine;
    this.#stepId = stepId;
    this.#latest = [0, resumedAt, 0];
    this.#samples = [this.#latest];
    this.#timer = setInterval(() => this.#report(), REPORT_MS).unref();
  }

  enter(phase: StepPhase): void {
    this.#phase = phase;
    this.#phaseSince = performance.now();
    this.#changed = true;
  }

  setSize(size: InputSize): void {
    const whole = (count: number | undefined): number | undefined =>
      Number.isFinite(count) ? Math.max(0, Math.round(count as number)) : undefined;
    const first = this.#size.total === undefined && size.total !== undefined;
    this.#size = { total: whole(size.total), estimated: size.estimated, backlog: whole(size.backlog) };
    this.#changed = true;
    if (first) this.#report();
  }

  /** The input has ended, so its size is known. A total that was passed stays, to show that it was. */
  finishAt(records: number): void {
    const { total, estimated, backlog } = this.#size;
    if (total !== undefined) this.#size = { total: estimated ? records : Math.min(total, records) };
    else if (backlog !== undefined) this.#size = { backlog: 0 };
  }

  /** Returns the milliseconds since the commit before. */
  committed(records: number): number {
    const elapsedMs = performance.now() - this.#startedAt;
    const [previousMs, , commits] = this.#latest;
    this.#latest = [elapsedMs, records, commits + 1];
    this.#changed = true;
    if (commits < DENSE_SAMPLES) this.#keepLatest();
    return elapsedMs - previousMs;
  }

  #keepLatest(): void {
    if (this.#samples.at(-1) !== this.#latest) this.#samples.push(this.#latest);
    if (this.#samples.length <= MAX_SAMPLES) return;
    // The older samples are spread evenly over the time so far.
    const gapMs = this.#latest[0] / (MAX_SAMPLES / 2);
    const dense = this.#samples.length - DENSE_SAMPLES;
    let lastSlot = -1;
    this.#samples = this.#samples.filter(([elapsedMs], index) => {
      const slot = Math.floor(elapsedMs / gapMs);
      const keep = index >= dense || slot > lastSlot;
      lastSlot = slot;
      return keep;
    });
  }

  #report(): void {
    if (!this.#changed || this.#reporting) return;
    this.#changed = false;
    this.#reporting = true;
    const { database, member } = this.#engine;
    batchAsMember(database, { nodeId: member.id }, [this.statement(database)])
      .catch(() => {
        this.#changed = true;
      })
      .finally(() => {
        this.#reporting = false;
      });
  }

  /**
   * Stores the state; with `end`, for the last time. A step that has ended has no `phase_since`, so a report that arrives
   * late changes nothing. The official row is locked first, as it is by everything else that writes both.
   */
  statement({ sql, s }: Store, end?: { error?: StoredError }): Query {
    this.#keepLatest();
    const { total, estimated, backlog } = this.#size;
    const samples = this.#samples.map(([elapsedMs, records, commits]) => [Math.round(elapsedMs), records, commits]);
    const ending = sql`
      phase = case when ${end?.error !== undefined} then coalesce(${this.#phase ?? null}, phase) end, phase_since = null,
      error = ${JSON.stringify(end?.error) ?? null}::text::jsonb,
      last_commit_at = (
        select case when commit_count > 0 then last_updated at time zone 'utc' end from official)`;
    const running = sql`
      phase = coalesce(${this.#phase ?? null}, phase),
      phase_since = now() - ${performance.now() - this.#phaseSince}::float8 * interval '1 ms'`;
    return sql`
      with official as (
        select commit_count, last_updated from ${s}.batch_step_execution where step_execution_id = ${this.#stepId}
        ${end ? sql`for no key update` : sql``}
      )
      update ${s}.tidemark_step set
        total = coalesce(${total ?? null}, total), total_estimated = ${estimated ?? false}, backlog = ${backlog ?? null},
        retries = ${this.retries}, samples = ${JSON.stringify(samples)}::text::jsonb, ${end ? ending : running}
      where step_execution_id = ${this.#stepId} and node_id = ${this.#engine.member.id} and phase_since is not null
        and exists (select from official)`;
  }

  close(): void {
    clearInterval(this.#timer);
    // A reader may still report its total.
    this.#reporting = true;
  }
}
