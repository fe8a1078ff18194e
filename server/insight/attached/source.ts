import type { Fragment, Sql, TransactionSql } from "postgres";
import { READ_COMMITTED } from "../../../db/connection.ts";
import type { Refusal } from "../../batch/rules.ts";
import type { SourceSettings } from "../config.ts";
import { decodeContext } from "../java/decode.ts";
import { maskByName } from "../secrets.ts";
import type { Source } from "../source.ts";
import type { SourceView } from "../views/system.ts";
import { attachedPool, blameSource, connectReadOnly, sourceUnavailable } from "./connection.ts";
import { type Layout, probe, tableIn } from "./probe.ts";
import { describeJavaSteps } from "./steps.ts";
import { javaTables } from "./tables.ts";
import { describeJavaTrigger, javaCalendar, javaJobData } from "./triggers.ts";

/** A transaction that may change a Java system's rows. */
export interface JavaSession {
  sql: TransactionSql;
  /** The real table, by its name without the prefix. */
  table(name: string): Fragment;
  scheduler: string;
}

export interface AttachedSource extends Source {
  readonly layout: Layout;
  readonly view: SourceView;
  /** Call it only for an action that `refuses` lets through. */
  write<Result>(set: keyof Layout, change: (session: JavaSession) => Promise<Result>): Promise<Result>;
}

/** One attached database. */
export interface Attachment {
  sources: AttachedSource[];
  close(): Promise<void>;
}

const BATCH_ACTIONS = ["execution.stop", "execution.recover", "execution.abandon"];
const QUARTZ_ACTIONS = ["trigger.pause", "trigger.resume", "trigger.fire"];
/** Java's own work queues behind a lock that we wait for or hold, so neither may last. */
const LOCK_TIMEOUT = "3s";

function refusalOf(action: string, { operate, zone }: SourceSettings, { batch, quartz }: Layout): Refusal | undefined {
  if (![...BATCH_ACTIONS, ...QUARTZ_ACTIONS].includes(action)) {
    return { code: "NOT_ON_JAVA", message: "Only the Java application can do this, since it has the job's code." };
  }
  if (!operate) {
    return { code: "READ_ONLY", message: "This source is read-only. Attach it with --operate or `operate: true`." };
  }
  const onBatch = BATCH_ACTIONS.includes(action);
  if (!(onBatch ? batch : quartz)) {
    return { code: "NOT_IN_SOURCE", message: `This source has no ${onBatch ? "executions" : "triggers"}.` };
  }
  if (!onBatch || zone !== undefined) return undefined;
  return { code: "ZONE_UNKNOWN", message: "This writes a time in the JVM's zone. Give that with --zone or `zone`." };
}

function viewOf(name: string, { operate, zone }: SourceSettings, { batch, quartz }: Layout): SourceView {
  const scheduler = quartz?.schedulers[0];
  const parts = [
    batch && `Spring Batch ${batch.version}`,
    quartz && (scheduler === undefined ? "Quartz, with no scheduler yet" : `Quartz scheduler ${scheduler}`),
  ];
  return {
    name,
    attached: true,
    readOnly: !operate,
    zone: zone ?? null,
    batch: batch !== undefined,
    scheduler: quartz !== undefined,
    description: parts.filter(Boolean).join(", "),
    problem: null,
  };
}

function javaSource(
  name: string,
  settings: SourceSettings,
  layout: Layout,
  { sql, read, writes }: Pick<Source, "read"> & { sql: Sql; writes: Sql | undefined },
): AttachedSource {
  const { zone, statementTimeoutMs } = settings;
  return {
    name,
    layout,
    view: viewOf(name, settings, layout),
    attached: true,
    indexed: false,
    zone: zone ?? null,
    sql,
    read,
    tables: javaTables(sql, layout),
    backendsOf: () => sql`unnest('{}'::int[])`,
    decodeContext: (text) => ({
      ...decodeContext(text, layout.batch?.version),
      format: text.startsWith("{") ? "JSON" : "Java serialization",
    }),
    decodeJobData: (ofTrigger, ofTarget) => ({ data: maskByName(javaJobData(ofTarget, ofTrigger)) }),
    decodeCalendar: (bytes) => javaCalendar(bytes, zone),
    describeSteps: describeJavaSteps,
    describeTrigger: (row) => describeJavaTrigger(row, zone),
    refuses: (action) => refusalOf(action, settings, layout),
    async write(kind, change) {
      const set = layout[kind];
      if (!writes || !set) throw new Error(`Source "${name}" takes no such action`);
      const done = await writes
        .begin(READ_COMMITTED, async (tx) => {
          const limit = String(statementTimeoutMs);
          await tx`select set_config('lock_timeout', ${LOCK_TIMEOUT}, true), set_config('statement_timeout', ${limit}, true),
            set_config('idle_in_transaction_session_timeout', '10s', true)`;
          const scheduler = layout.quartz?.schedulers[0] ?? "";
          return { result: await change({ sql: tx, table: (table) => tableIn({ sql }, set, table), scheduler }) };
        })
        .catch((error: unknown) => blameSource(name, error));
      return done.result;
    },
  };
}

/** Schedulers that share tables may use the same trigger keys, so each is a source of its own: `<name>/<scheduler>`. */
function partsOf(name: string, layout: Layout): [string, Layout][] {
  const { batch, quartz } = layout;
  if (!quartz || quartz.schedulers.length <= 1) return [[name, layout]];
  const schedulers = quartz.schedulers.map((scheduler): [string, Layout] => [
    `${name}/${scheduler}`,
    { batch: undefined, quartz: { ...quartz, schedulers: [scheduler] } },
  ]);
  return batch ? [[name, { batch, quartz: undefined }], ...schedulers] : schedulers;
}

/** Connects and probes. Without `operate`, no connection that could write ever exists. */
export async function attach(name: string, settings: SourceSettings): Promise<Attachment> {
  const pools: Sql[] = [];
  const close = async (): Promise<void> => void (await Promise.all(pools.map((pool) => pool.end({ timeout: 0 }))));
  try {
    const connection = connectReadOnly(name, settings);
    const writes = settings.operate ? attachedPool(settings, 2) : undefined;
    pools.push(connection.sql, ...(writes ? [writes] : []));
    const parts = partsOf(name, await probe(connection, name, settings));
    return {
      sources: parts.map(([part, layout]) => javaSource(part, settings, layout, { ...connection, writes })),
      close,
    };
  } catch (cause) {
    await close();
    throw sourceUnavailable(name, cause);
  }
}
