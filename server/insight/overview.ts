import { ALL_GROUPS, type TargetKind } from "../../db/schema/scheduler-names.ts";
import { isBeating, liveWorkers, nodeState } from "./node-facts.ts";
import { readSituation } from "./problems.ts";
import { loadPausedGroups } from "./scheduler-state.ts";
import { databaseTime, type Reader, type Source, wallTime } from "./source.ts";
import { isRunning } from "./step-facts.ts";
import { epochNow } from "./trigger-facts.ts";
import { listNextFires } from "./upcoming.ts";
import type { Overview } from "./views/system.ts";

const LAG_FIRES = 100;
/** A Java application may make a job for each event, so only the most delayed are reported. */
const MAX_JAVA_TARGETS = 100;

/** Without a zone nobody knows which stored hour is now, so the 24 end with the newest execution's. */
function loadHours(source: Source): Promise<Overview["hours"]> {
  const { sql, tables: t } = source;
  const newest = sql`(select create_time from ${t.executions} e order by job_execution_id desc limit 1)`;
  const now = wallTime(source, sql`now()`);
  return source.read`
    with first as (select date_trunc('hour', ${source.zone === null ? sql`coalesce(${newest}, ${now})` : now}) - interval '23 hours' as hour)
    select hours.hour as "from", coalesce(completed, 0) as completed, coalesce(failed, 0) as failed,
      coalesce(stopped, 0) as stopped, coalesce(running, 0) as running
    from first, generate_series(first.hour, first.hour + interval '23 hours', interval '1 hour') hours (hour)
      left join (
        select date_trunc('hour', create_time) as hour,
          count(*) filter (where status = 'COMPLETED') as completed,
          count(*) filter (where status in ('FAILED', 'UNKNOWN')) as failed,
          count(*) filter (where status in ('STOPPED', 'ABANDONED')) as stopped,
          count(*) filter (where status in ('STARTING', 'STARTED', 'STOPPING')) as running
        from ${t.executions} e
        where create_time between (select hour from first) and (select hour + interval '24 hours' from first) group by 1
      ) counts using (hour)
    order by 1`;
}

/** For each job and task, how long ago its first waiting trigger or delayed event came due. Backfills are always late. */
export function loadDelays(source: Source): Promise<{ jobGroup: TargetKind; jobName: string; delayMs: number }[]> {
  const t = source.tables;
  if (!source.indexed) {
    return source.read`
      select job_group, job_name, greatest(0, ${epochNow(source)} - min(next_fire_time)) as delay_ms from ${t.triggers} q
      where trigger_state = 'WAITING' and next_fire_time >= 0 group by 1, 2 order by 3 desc limit ${MAX_JAVA_TARGETS}`;
  }
  return source.read`
    select job_group, job_name, greatest(0, ${epochNow(source)} - (
      select next_fire_time from ${t.triggers} q
      where (q.job_group, q.job_name) = (j.job_group, j.job_name) and trigger_state = 'WAITING'
        and next_fire_time >= 0 and trigger_group <> 'BACKFILL'
      order by next_fire_time limit 1)) as delay_ms
    from ${t.targets} j`;
}

async function loadFireLag(source: Source): Promise<number | null> {
  const [delays, [recent]] = await Promise.all([
    loadDelays(source),
    source.read<{ lagMs: number | null }>`
      select max(lag_ms) as lag_ms from (select * from ${source.tables.fires} f order by id desc limit ${LAG_FIRES}) f
      where cause <> 'backfill' and fired_at > now() - interval '1 hour'`,
  ]);
  const waiting = Math.max(0, ...delays.map(({ delayMs }) => delayMs));
  return waiting > 0 ? Math.max(waiting, recent?.lagMs ?? 0) : (recent?.lagMs ?? null);
}

export async function showOverview(reader: Reader): Promise<Overview> {
  const { source } = reader;
  const started = performance.now();
  await databaseTime(source);
  const databaseMs = performance.now() - started;
  const [{ problems, executions, nodes }, upcoming, hours, fireLagMs, pausedGroups, anyExecution] = await Promise.all([
    readSituation(reader),
    listNextFires(source),
    loadHours(source),
    loadFireLag(source),
    loadPausedGroups(source),
    source.read`select job_execution_id from ${source.tables.executions} e order by 1 limit 1`,
  ]);
  return {
    problems,
    running: executions.filter(isRunning),
    upcoming,
    health: {
      databaseMs,
      nodesAlive: nodes.filter(isBeating).length,
      nodesSilent: nodes.filter((node) => nodeState(node) === "silent").length,
      workers: liveWorkers(nodes).length,
      fireLagMs,
      schedulingPaused: pausedGroups.includes(ALL_GROUPS),
    },
    hours,
    hasExecutions: anyExecution.length > 0,
  };
}
