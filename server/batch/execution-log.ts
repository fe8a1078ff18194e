import { batchAsMember } from "../../db/fence.ts";
import type { Query, Store } from "../../db/store.ts";
import { maskSecrets, type StoredError, toStoredError } from "../../lib/stored-error.ts";
import { storableText } from "../../lib/text.ts";
import { type LogLevel, safeFields } from "../../lib/user-log.ts";
import type { ClaimedExecution, Engine } from "./engine.ts";
import type { AnyJob } from "./job.ts";
import { secretsOf } from "./params.ts";

const FLUSH_MS = 250;
const MAX_LINES = 10_000;
const MAX_LINE_LENGTH = 10_000;

type Fields = Record<string, unknown>;

interface Line {
  at: number;
  level: LogLevel;
  step: string | null;
  message: string;
  fields: string | null;
}

/** An execution's log: each line goes to the node's logger at once, and to the database shortly after. */
export class ExecutionLog {
  readonly #engine: Engine;
  readonly #executionId: number;
  readonly #context: Fields;
  readonly #secrets: string[];
  #buffer: Line[] = [];
  #lines = 0;
  #timer: NodeJS.Timeout | undefined;
  #flushed: Promise<unknown> = Promise.resolve();

  constructor(engine: Engine, job: AnyJob, { id, instanceId, instanceName, input }: ClaimedExecution) {
    this.#engine = engine;
    this.#executionId = id;
    this.#context = { job: job.name, instance: instanceName, instanceId, executionId: id };
    this.#secrets = secretsOf(job, input);
  }

  /** The error without row data and without this execution's secrets. */
  describe(error: unknown): StoredError {
    return toStoredError(error, this.#secrets);
  }

  write(level: LogLevel, text: string, given?: Fields, step?: string): void {
    const message = storableText(maskSecrets(text, this.#secrets), MAX_LINE_LENGTH);
    const fields = given ? safeFields(given, this.#secrets) : null;
    this.#engine.logger[level]({ ...(fields && JSON.parse(fields)), ...this.#context, step }, message);
    this.#lines++;
    // The engine's account of a failure is kept however much the job logged before it.
    if (this.#lines <= MAX_LINES || (step !== undefined && level === "error")) {
      this.#buffer.push({ at: performance.now(), level, step: step ?? null, message, fields });
    } else if (this.#lines === MAX_LINES + 1) {
      const notice = "This log keeps 10,000 lines. Later ones are only in the node's own log.";
      this.#buffer.push({ at: performance.now(), level: "warn", step: null, message: notice, fields: null });
    }
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  /** The statement, if any, that stores the buffered lines. Their times are ages, set against the database's clock. */
  drain({ sql, s }: Store): Query[] {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#buffer.length === 0) return [];
    const now = performance.now();
    const lines = this.#buffer.map((line) => ({ ...line, at: now - line.at }));
    this.#buffer = [];
    return [
      sql`
        insert into ${s}.tidemark_log (job_execution_id, at, level, step_name, message, fields)
        select ${this.#executionId}, now() - at * interval '1 ms', level, step, message, fields::json
        from json_to_recordset(${JSON.stringify(lines)}::text::json)
          as line(at float8, level text, step text, message text, fields text)`,
    ];
  }

  /** Lines that cannot be stored are dropped: the node's own log has them, and no job should fail for its log. */
  flush(): Promise<unknown> {
    const { database, member } = this.#engine;
    const statements = this.drain(database);
    if (statements.length > 0) {
      this.#flushed = this.#flushed
        .then(() => batchAsMember(database, { nodeId: member.id }, statements))
        .catch(() => {});
    }
    return this.#flushed;
  }
}
