import type { ReservedSql, Row, TransactionSql } from "postgres";
import { isConnectionError } from "../../db/connection.ts";
import { asMember, batchAsMember, endSessions, NODE_DEAD, STEP_MOVED, TRANSACTION_ENDED } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { StepContext } from "../../db/schema/batch.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import { type Query, type Store, storeOn } from "../../db/store.ts";
import { untilAborted } from "../../lib/abort.ts";
import { causeChain, codeOf, TidemarkError } from "../../lib/errors.ts";
import type { Run } from "./engine.ts";
import { isRunning } from "./rules.ts";
import { contextText, type StoredStep, selectSteps, toStoredSteps } from "./step-rows.ts";

export type Counters = Partial<
  Record<
    "read" | "filtered" | "written" | "readSkips" | "processSkips" | "writeSkips" | "commits" | "rollbacks",
    number
  >
>;

/** What a commit does to the step's own rows. */
export interface StepChange {
  context?: StepContext;
  /** Added to the official counters. */
  counters?: Counters;
  /** Ends the step. */
  status?: BatchStatus;
  message?: string;
}

export type Statements = (store: Store) => Query[];

/** The stored step may no longer be what this process believes. `resync` finds out. */
export class OutOfStep extends Error {
  constructor(cause: unknown) {
    super("The connection to the database was lost", { cause });
  }
}

/** For errors from a reader's or writer's own queries. The driver adds `query`, which tells them from an HTTP call's. */
export function asOutOfStep(error: unknown): unknown {
  const lost = causeChain(error).some((link) => isConnectionError(link) && "query" in (link as object));
  return lost ? new OutOfStep(error) : error;
}

export const ROLLED_BACK = "TRANSACTION_ROLLED_BACK";

function endedEarly(): TidemarkError {
  const message =
    "The transaction was rolled back before Tidemark could commit it. Do not send COMMIT or ROLLBACK on it; throw to undo all of it, or use sql.savepoint() to undo a part.";
  return new TidemarkError("invalid", TRANSACTION_ENDED, message);
}

/** Commits that may be on their way at once. */
const PIPELINE_DEPTH = 2;

/** Drizzle and user code wrap the driver's errors, and the same codes can come from any other connection. */
async function lostConnection(sql: TransactionSql, error: unknown): Promise<boolean> {
  if (!causeChain(error).some(isConnectionError)) return false;
  return sql`select 1`.then(
    () => false,
    (probe: unknown) => codeOf(probe) !== "25P02",
  );
}

/**
 * Every commit of a running step goes through here. Each transaction begins with `tidemark_enter` and ends with
 * `tidemark_fence`, which raises unless the step is still this node's and at the version that we expect.
 */
export class StepFence {
  readonly id: number;
  readonly name: string;
  /** As last committed. */
  context: StepContext;
  status: BatchStatus;
  /** Whether commits that do not end the step wait for the disk. Its end always does, and so flushes them all. */
  flushEach = true;
  readonly #run: Run;
  readonly #signal: AbortSignal;
  readonly #member: { nodeId: string; stepId: number };
  #version: number;
  #inFlight = 0;
  #connection: Promise<ReservedSql> | undefined;
  /** The status of the last end that was sent: finding it stored means that our own commit went through. */
  #ending: BatchStatus | undefined;

  /** Once `signal` aborts, only `end` still commits. */
  constructor(run: Run, stored: StoredStep, signal: AbortSignal) {
    this.id = stored.id;
    this.name = stored.name;
    this.context = stored.context;
    this.status = stored.status;
    this.#version = stored.version;
    this.#run = run;
    this.#signal = signal;
    this.#member = { nodeId: run.engine.member.id, stepId: stored.id };
  }

  get version(): number {
    return this.#version;
  }

  #fence({ sql, s }: Store, expected: number, { context, counters: c = {}, status, message }: StepChange): Query {
    const counts = `{${c.read ?? 0},${c.filtered ?? 0},${c.written ?? 0},${c.readSkips ?? 0},${c.processSkips ?? 0},${c.writeSkips ?? 0},${c.commits ?? 0},${c.rollbacks ?? 0}}`;
    this.#ending = status;
    return sql`select ${s}.tidemark_fence(${this.id}, ${expected}, ${context ? contextText(this.name, context) : null},
      ${counts}::text::int[], ${status ?? null}, ${message ?? null}, ${this.flushEach || status !== undefined}) as stopping`;
  }

  #committed(expected: number, change: StepChange, fenceResult: readonly Row[] | undefined): void {
    this.#version = expected + 1;
    this.context = change.context ?? this.context;
    this.status = change.status ?? this.status;
    if (fenceResult?.[0]?.stopping) this.#run.control.stop("operator");
  }

  /** For an error that came from the step's own connection. */
  #classify(error: unknown): unknown {
    if (codeOf(error) === NODE_DEAD) this.#run.control.abort((error as Error).message);
    return isConnectionError(error) || codeOf(error) === STEP_MOVED ? new OutOfStep(error) : error;
  }

  async #batch(store: Store, expected: number, change: StepChange, statements: Statements): Promise<void> {
    const queries = [...statements(store), this.#fence(store, expected, change)];
    const results = await batchAsMember(store, { ...this.#member, userWork: change.status === undefined }, queries);
    this.#committed(expected, change, results.at(-1));
  }

  /**
   * One round trip. A second call may follow before the first has settled, expecting one version more: it shares
   * the connection, and commits only if the first did. After a failure, let every call settle before the next.
   */
  async commit(change: StepChange, statements: Statements = () => [], expected: number = this.#version): Promise<void> {
    const { work } = this.#run.engine.database;
    this.#inFlight++;
    this.#connection ??= work.sql.reserve().signal(this.#signal);
    let connection: ReservedSql | undefined;
    try {
      connection = await this.#connection;
      this.#signal.throwIfAborted();
      await this.#batch(storeOn(connection, work.schema), expected, change, statements);
    } catch (error) {
      throw this.#classify(error);
    } finally {
      if (--this.#inFlight === 0) {
        this.#connection = undefined;
        connection?.release();
      }
    }
  }

  /** For work that needs its own answers. It returns the change, and any statements to send with the fence. */
  async transact(work: (store: Store<TransactionSql>) => Promise<[StepChange, Statements?]>): Promise<void> {
    this.#signal.throwIfAborted();
    let thrownByWork = false;
    let closing: Promise<Row[][]> | undefined;
    try {
      const change = await asMember(this.#run.engine.database.work, this.#member, async (store) => {
        const [change, statements] = await untilAborted(this.#signal, work(store)).catch(async (error: unknown) => {
          if (await lostConnection(store.sql, error)) throw new OutOfStep(error);
          thrownByWork = true;
          throw error;
        });
        // Not awaited, so that COMMIT shares its round trip. If it fails, the server turns COMMIT into ROLLBACK.
        closing = store.sql.batch([...(statements?.(store) ?? []), this.#fence(store, this.#version, change)]);
        closing.catch(() => {});
        return change;
      });
      this.#committed(this.#version, change, (await closing)?.at(-1));
    } catch (error) {
      if (codeOf(error) === ROLLED_BACK) {
        // The driver says so when the fence has failed, and when user code has called sql.rollback().
        const fenceError = await closing?.then(undefined, (failure: unknown) => failure);
        throw fenceError instanceof Error && codeOf(fenceError) !== ROLLED_BACK
          ? this.#classify(fenceError)
          : endedEarly();
      }
      throw thrownByWork && codeOf(error) !== NODE_DEAD ? error : this.#classify(error);
    }
  }

  /** Ends the step with no work of the user's, however long the database is away. */
  async end(change: StepChange & { status: BatchStatus }, statements: Statements): Promise<void> {
    while (isRunning(this.status)) {
      try {
        await this.#batch(this.#run.engine.database, this.#version, change, statements);
      } catch (error) {
        if (!(this.#classify(error) instanceof OutOfStep)) throw error;
        await this.resync();
      }
    }
  }

  /**
   * Settles what became of commits whose answers were lost, without needing to know. Their backends are ended. The
   * UPDATE waits for a commit under way, and moves the version past any that is still in the network. Only then, in
   * a new statement, is the step read back.
   */
  async resync(): Promise<void> {
    const { control, engine } = this.#run;
    const { database } = engine;
    const { sql, s } = database;
    const { nodeId } = this.#member;
    const results = await throughOutage(control.signal, () =>
      batchAsMember(database, this.#member, [
        endSessions(database, nodeId, this.id),
        sql`
          update ${s}.batch_step_execution set version = version + ${PIPELINE_DEPTH}
          where step_execution_id = ${this.id} and status in ('STARTED', 'STOPPING')
            and ${nodeId} = (select node_id from ${s}.tidemark_step where step_execution_id = ${this.id})`,
        selectSteps(database, sql`step.step_execution_id = ${this.id}`),
      ]),
    ).catch((error: unknown) => Promise.reject(this.#classify(error)));
    const [stored] = toStoredSteps(results.at(-1));
    if (stored?.nodeId !== nodeId || !(isRunning(stored.status) || stored.status === this.#ending)) {
      control.abort(`Step "${this.name}" is no longer this node's.`);
      throw control.signal.reason;
    }
    this.#version = stored.version;
    this.context = stored.context;
    this.status = stored.status;
  }
}
