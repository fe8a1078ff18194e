// Pure arithmetic over step rows. Progress is summed from the official counters, which every source has.
import { groupBy, latest, median, sum } from "./lists.ts";
import { hasItems, isRunning, type StepRow } from "./step-facts.ts";
import type { Counters, Progress, Step } from "./views/batch.ts";
import { elapsedMs, iso, msBetween } from "./words.ts";

/** One step of an instance, as it stood at the end of one attempt. */
export interface StepHistory {
  row: StepRow;
  /** The rows whose commits `row` carries on from, oldest first and ending with `row`. */
  chain: StepRow[];
  /** Rows of the same name before the chain: the step began again after them. */
  before: StepRow[];
  /** Its partitions that are running. */
  running: StepRow[];
}

const RATE_WINDOW_MS = 30_000;
const RATE_WINDOW_COMMITS = 5;
const COMMITS_BEFORE_ETA = 3;
const STALL_CHUNKS = 5;

/** A `partition` step's own counters stay at zero. */
export function countersOf(row: StepRow): Counters {
  const { read, written, filtered, readSkips, processSkips, writeSkips, commits, rollbacks, retries } =
    row.partitions ?? row;
  return { read, written, filtered, readSkips, processSkips, writeSkips, commits, rollbacks, retries };
}

export function skippedBy(row: StepRow): number {
  const { readSkips, processSkips, writeSkips } = row.partitions ?? row;
  return readSkips + processSkips + writeSkips;
}

export function committedBy(row: StepRow): number {
  const { written, filtered } = row.partitions ?? row;
  return written + filtered + skippedBy(row);
}

export function committedIn({ chain }: StepHistory): number {
  return sum(chain, committedBy);
}

export function skippedIn({ chain }: StepHistory): number {
  return sum(chain, skippedBy);
}

export function lastCommitOf(row: StepRow): string | null {
  return (row.partitions ?? row).lastCommitAt;
}

function beginsAgain(row: StepRow, previous: StepRow): boolean {
  return previous.status === "COMPLETED" || (row.kind === "chunk" && row.resumedAt === 0 && committedBy(previous) > 0);
}

/** `rows` are oldest first. The steps come in the order in which they first started. */
export function historiesOf(rows: readonly StepRow[], partitions: readonly StepRow[] = []): StepHistory[] {
  const byParent = groupBy(partitions, (row) => row.parentId);
  return Array.from(groupBy(rows, (row) => row.name).values(), (named) => {
    const start = named.findLastIndex((row, at) => at === 0 || beginsAgain(row, named[at - 1] as StepRow));
    const row = named.at(-1) as StepRow;
    return { row, chain: named.slice(start), before: named.slice(0, start), running: byParent.get(row.id) ?? [] };
  });
}

/** The rows that are doing the step's work now. */
export function workersOf({ row, running }: StepHistory): StepRow[] {
  if (row.kind === "partition") return running;
  return isRunning(row) ? [row] : [];
}

/** The samples at which the commit count had moved, with the mean time of the chunks since the one before. */
export function samplesOf(row: StepRow): Step["samples"] {
  if (row.startedAt === null || row.samples === null) return [];
  const start = Date.parse(row.startedAt);
  const points: Step["samples"] = [{ at: row.startedAt, committed: row.resumedAt ?? 0, chunkMs: null }];
  let last = { ms: 0, commits: 0 };
  for (const [ms, committed, commits] of row.samples) {
    if (commits <= last.commits) continue;
    points.push({ at: iso(start + ms), committed, chunkMs: (ms - last.ms) / (commits - last.commits) });
    last = { ms, commits };
  }
  return points;
}

/** Without samples, the mean has to do. */
export function medianChunkMs(row: StepRow): number | null {
  const { samples, startedAt, lastCommitAt, commits } = row;
  if (samples === null) return startedAt && lastCommitAt ? msBetween(startedAt, lastCommitAt) / commits : null;
  return median(samplesOf(row).flatMap(({ chunkMs }) => chunkMs ?? []));
}

/** When the row last showed that it moves. */
export function quietSince(row: StepRow): string | null {
  return row.lastCommitAt ?? row.startedAt;
}

export function isStalled(row: StepRow, now: string, stallAfterMs: number): boolean {
  const quietMs = elapsedMs(quietSince(row) ?? now, now) ?? 0;
  return quietMs > stallAfterMs && quietMs > STALL_CHUNKS * (medianChunkMs(row) ?? 0);
}

/** While it runs: over the last 30 s or the last five commits, whichever is longer. Afterwards: over all of it. */
function rateOf(row: StepRow, now: string): number | null {
  if (row.startedAt === null || countersOf(row).commits === 0) return null;
  const ranMs = elapsedMs(row.startedAt, row.endedAt ?? now) ?? 0;
  const resumedAt = row.resumedAt ?? 0;
  const [fromMs, from] = (isRunning(row) ? row.samples : null)?.findLast(
    ([ms, , commits]) => ms <= ranMs - RATE_WINDOW_MS && commits <= row.commits - RATE_WINDOW_COMMITS,
  ) ?? [0, resumedAt];
  return ranMs > fromMs ? ((resumedAt + committedBy(row) - from) * 1000) / (ranMs - fromMs) : null;
}

/** Partitions that have not reported a total yet are taken to be like those that have. */
function partitionedTotal(chain: StepRow[]): { total: number | null; estimated: boolean } {
  const made = chain.flatMap((row) => row.partitions ?? []);
  const current = made.at(-1);
  if (!current || current.completedItems === null) return { total: null, estimated: false };
  const known = sum(made, (totals) => totals.completed) + current.measured;
  const items = sum(made, (totals) => totals.completedItems) + current.measuredItems;
  const unknown = current.count - current.completed - current.measured;
  if (unknown === 0) return { total: items, estimated: current.estimated };
  return { total: current.measured === 0 ? null : Math.round((items / known) * (known + unknown)), estimated: true };
}

function totalOf({ row, chain }: StepHistory, committed: number): { total: number | null; estimated: boolean } {
  if (row.kind === "partition") return partitionedTotal(chain);
  const reported = chain.findLast(({ total }) => total !== null);
  const estimated = reported?.totalEstimated ?? false;
  if (estimated && row.status === "COMPLETED") return { total: committed, estimated: false };
  return { total: reported?.total ?? null, estimated };
}

/** Null for a step that has no items. */
export function progressOf(history: StepHistory, now: string, stallAfterMs: number): Progress | null {
  const { row, chain } = history;
  if (!hasItems(row)) return null;
  const own = countersOf(row);
  const committed = committedIn(history);
  const failed = Math.max(0, own.read + own.readSkips - committedBy(row));
  const { total, estimated } = totalOf(history, committed);
  const left = total === null || committed > total ? row.backlog : total - committed;
  const remaining = row.status === "COMPLETED" ? 0 : left;
  const workers = workersOf(history);
  const rates = (workers.length > 0 ? workers : [row]).flatMap((worker) => rateOf(worker, now) ?? []);
  const rate = rates.length > 0 ? sum(rates, (each) => each) : null;
  const moving = own.commits >= COMMITS_BEFORE_ETA && workers.some((worker) => !isStalled(worker, now, stallAfterMs));
  return {
    step: row.name,
    committed,
    written: sum(chain, (link) => (link.partitions ?? link).written),
    filtered: sum(chain, (link) => (link.partitions ?? link).filtered),
    skipped: skippedIn(history),
    scanned: committed + failed,
    failed,
    remaining,
    total,
    totalEstimated: total !== null && estimated,
    backlog: row.backlog,
    percent: percentOf(committed, total),
    ratePerSecond: rate,
    etaMs: moving && rate && remaining !== null ? Math.round((remaining / rate) * 1000) : null,
    position: row.context.position ?? null,
    resumedAt: committed - committedBy(row),
  };
}

function percentOf(committed: number, total: number | null): number | null {
  if (total === null || committed > total) return null;
  return committed === total ? 100 : Math.floor((committed * 100) / total);
}

/** Where each attempt after the first took the step up. */
export function restartMarksOf({ chain }: StepHistory): number[] {
  let committed = 0;
  const marks = chain.slice(0, -1).map((row) => {
    committed += committedBy(row);
    return committed;
  });
  return [...new Set(marks)].filter((mark) => mark > 0);
}

export function lastCommitAcross(histories: readonly StepHistory[]): string | null {
  return latest(histories.flatMap(({ chain }) => chain.map(lastCommitOf)));
}

/** The step that an execution's one bar stands for. */
export function focusOf(histories: readonly StepHistory[]): StepHistory | undefined {
  const counts = ({ row }: StepHistory): boolean => hasItems(row);
  const unfinished = histories.filter(({ row }) => row.status !== "COMPLETED" && row.status !== "ABANDONED");
  const running = unfinished.filter(({ row }) => isRunning(row));
  const failed = unfinished.filter(({ row }) => row.status === "FAILED");
  const candidates = [running, failed, unfinished].find((group) => group.length > 0);
  return candidates ? (candidates.find(counts) ?? candidates[0]) : (histories.findLast(counts) ?? histories.at(-1));
}
