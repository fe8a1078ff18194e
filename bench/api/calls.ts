import { type HistorySize, JOBS, TRIGGERS } from "./history.ts";

const HOUR_MS = 3_600_000;

/** Every list, filter and detail call. Each takes a fraction from 0 to 1, which picks its arguments. */
export function callsFor({ executions, fires }: HistorySize): Record<string, (pick: number) => string> {
  const among = (pick: number, count: number): number => 1 + Math.floor(pick * (count - 1));
  // Even ids are instances too, unless they restart the one before.
  const id = (pick: number): number => among(pick, executions / 100) * 100;
  const failed = (pick: number): number => id(pick) + 10;
  const job = (pick: number): string => `job-${pick < 0.3 ? 0 : among(pick, JOBS)}`;
  const trigger = (pick: number): string => `trigger-${pick < 0.3 ? 0 : among(pick, TRIGGERS)}`;
  const cursor = (key: number): string => Buffer.from(String(key)).toString("base64url");
  const range = (pick: number, hours: number): string => {
    const to = Date.now() - pick * 60 * 24 * HOUR_MS;
    return `from=${new Date(to - hours * HOUR_MS).toISOString()}&to=${new Date(to).toISOString()}`;
  };
  const filters: Record<string, (pick: number) => string> = {
    "no filter": () => "",
    job: (pick) => `job=${job(pick)}`,
    "part of a name": (pick) => `q=job-${among(pick, 5)}`,
    "rare parameter": (pick) => `q=param.window:w${id(pick)}`,
    "common parameter": (pick) => `q=param.region:r${among(pick, 7)}`,
    "job and parameter": (pick) => `q=job:${job(pick)}+param.region:r3`,
    node: (pick) => `q=node:node-${among(pick, 200)}`,
    "started by": () => "q=by:ada",
    hour: (pick) => range(pick, 1),
    "job and month": (pick) => `job=${job(pick)}&${range(pick, 30 * 24)}`,
  };
  const filtered = Object.entries(filters).flatMap(([name, query]) => [
    [`executions: ${name}`, (pick: number) => `/executions?${query(pick)}`],
    [`executions: ${name}, failed`, (pick: number) => `/executions?status=failed&${query(pick)}`],
    [`counts: ${name}`, (pick: number) => `/executions/counts?${query(pick)}`],
  ]);
  const tabs = ["", "/skips", "/checkpoints", "/logs", "/events", "/restart-preview"].map((tab) => [
    `execution${tab}`,
    (pick: number) => `/executions/${failed(pick)}${tab}`,
  ]);
  const plain = [
    "overview",
    "problems",
    "jobs",
    "instances",
    "triggers",
    "fires",
    "timeline",
    "calendars",
    "scheduler",
    "nodes",
    "audit",
    "settings",
  ];
  return {
    ...Object.fromEntries([...plain.map((path) => [path, () => `/${path}`]), ...filtered, ...tabs]),
    "executions: running": () => "/executions?status=running",
    "executions: deep page": (pick) => `/executions?cursor=${cursor(id(pick))}`,
    "executions: oldest first": (pick) => `/executions?order=oldest&job=${job(pick)}`,
    instance: (pick) => `/instances/${failed(pick)}`,
    "instances: job": (pick) => `/instances?job=${job(pick)}`,
    job: (pick) => `/jobs/${job(pick)}`,
    trigger: (pick) => `/triggers/DEFAULT/${trigger(pick)}`,
    "triggers: search": (pick) => `/triggers?q=${among(pick, 20)}`,
    "fires: deep page": (pick) => `/fires?cursor=${cursor(among(pick, fires))}`,
    "fires: outcome": (pick) => `/fires?outcome=${pick < 0.5 ? "failed" : "lost"}`,
    "fires: job": (pick) => `/fires?job=${job(pick)}`,
    "fires: job, failed": (pick) => `/fires?job=${job(pick)}&outcome=failed`,
    "fires: trigger": (pick) => `/fires?group=DEFAULT&name=${trigger(pick)}`,
    "fires: trigger, outcome": (pick) =>
      `/fires?group=DEFAULT&name=${trigger(pick)}&outcome=${pick < 0.5 ? "failed" : "lost"}`,
    "audit: actor": (pick) => `/audit?actor=user-${among(pick, 13)}`,
    "audit: action": (pick) => `/audit?action=${pick < 0.8 ? "job.launch" : "node.drain"}`,
    "audit: refused": () => "/audit?outcome=refused",
    "search: name": (pick) => `/search?q=${job(pick)}`,
    "search: id": (pick) => `/search?q=${id(pick)}`,
  };
}
