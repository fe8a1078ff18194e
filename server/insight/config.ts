// Every importer of the package loads this file, so it imports nothing heavy.

import { z } from "zod";
import { callback, durationMs } from "../../lib/options.ts";
import { zoneOption } from "../scheduler/timing-options.ts";
import type { Ref } from "./views/common.ts";

const ALERT_KINDS = ["failed", "stalled", "waiting", "slot", "no-success", "unreachable", "recovered"] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** What an alert channel receives. A delivery whose answer was lost is repeated with the same `id`. */
export type Alert = {
  id: string;
  /** The same on an alert and on the `recovered` that ends it. */
  incident: string;
  kind: AlertKind;
  title: string;
  summary: string;
  /** What to do about it. */
  next: string | null;
  subject: Ref;
  /** The source that the subject is in: `tidemark`, or an attached one. */
  source: string;
  nodeId: string | null;
  environment: string | null;
  /** The subject's page, if `console.publicUrl` is set. */
  url: string | null;
  at: string;
};

const httpUrl = z.url({ protocol: /^https?$/, error: "expected an http or https URL", abort: true });
const hourMs = 3_600_000;

const consoleSettings = z.strictObject({
  /** Shown in the top bar and in alerts. */
  environment: z.string().max(50).optional(),
  /** Where browsers reach the console, behind a reverse proxy. */
  publicUrl: httpUrl
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, "expected an origin, with no path or login")
    .optional(),
  /** Other names that the Host header may hold, such as a service name that Prometheus scrapes. */
  allowedHosts: z.array(z.hostname().toLowerCase()).default([]),
  /** How long a login lasts. Browsers keep a cookie for 400 days at most. */
  sessionMs: z
    .int()
    .min(1000)
    .max(400 * 24 * hourMs)
    .default(7 * 24 * hourMs),
});

const monitoringSettings = z.strictObject({
  /** A step is stalled after five median chunks without a commit, and no sooner than this. */
  stallAfterMs: durationMs.default(30_000),
  /** How long after its slot a trigger in the config may go without a success. */
  successGraceMs: durationMs.default(hourMs),
  /** For jobs that something else launches: the longest time between successes, by job name. */
  successWithinMs: z.record(z.string(), z.number().positive()).default({}),
  /** How often a node looks for incidents and retries alerts. */
  alertIntervalMs: durationMs.min(10).default(5000),
});

const alertChannel = z
  .strictObject({
    webhook: httpUrl
      .refine((url) => !new URL(url).username && !new URL(url).password, "put credentials in `headers`, not the URL")
      .optional(),
    format: z.enum(["json", "slack"]).default("json"),
    headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/, "expected ASCII text")).default({}),
    /** Throwing means that it was not delivered. */
    send: callback<(alert: Alert, context: { signal: AbortSignal }) => unknown>().optional(),
    on: z.array(z.enum(ALERT_KINDS)).default([...ALERT_KINDS]),
  })
  .refine(({ webhook, send }) => (webhook === undefined) !== (send === undefined), "give either `webhook` or `send`");

export type AlertChannel = z.output<typeof alertChannel>;

export const OWN_SOURCE = "tidemark";

const tablePrefix = z.string().regex(/^([\w$]{1,63}\.)?[\w$]{0,40}$/, "expected a prefix such as BATCH_ or app.BATCH_");

const sourceSettings = z.strictObject({
  url: z
    .string()
    .regex(
      /^postgres(ql)?:\/\/[^/?#]*(\/[^@?#]*)?(\?[^#]*)?$/,
      "expected a URL such as postgres://user:password@host/database, with any / ? or # in the password percent-encoded",
    ),
  /** The JVM's default zone, in which Spring Batch writes its times. PostgreSQL reads `CET` or `+01:00` otherwise than Java. */
  zone: zoneOption.regex(/^UTC$|\//, 'expected "UTC" or a name such as "Europe/Berlin"').optional(),
  /** Allows stop, recover, abandon, pause, resume and fire now. */
  operate: z.boolean().default(false),
  /** Needed only where the database has several sets of tables. */
  schema: z.string().min(1).max(63).optional(),
  batchPrefix: tablePrefix.optional(),
  quartzPrefix: tablePrefix.optional(),
  /** Shows only the Quartz scheduler of this name. */
  scheduler: z.string().min(1).max(120).optional(),
  statementTimeoutMs: z.int().min(1).max(600_000).default(10_000),
  /** The URL leads to PgBouncer, which takes no session settings. */
  pooler: z.boolean().default(false),
  /** As in `monitoring`, for this source's jobs. */
  stallAfterMs: durationMs.optional(),
  successWithinMs: monitoringSettings.shape.successWithinMs,
});

export type SourceSettings = z.output<typeof sourceSettings>;

const sources = z
  .record(z.string(), sourceSettings)
  .refine((all) => Object.keys(all).every((name) => /^[\w-]{1,50}$/.test(name) && name !== OWN_SOURCE), {
    error: `a source's name has up to 50 letters, digits, - and _, and is not "${OWN_SOURCE}"`,
  });

/** The console's and the alerts' options in `defineConfig`, as a user writes them. */
export interface ConsoleOptions {
  console?: z.input<typeof consoleSettings>;
  monitoring?: z.input<typeof monitoringSettings>;
  /** Channels by name. */
  alerts?: Record<string, z.input<typeof alertChannel>>;
  /** Java systems to show beside Tidemark's own jobs, by name. */
  sources?: Record<string, z.input<typeof sourceSettings>>;
}

/** Their checks, spread into the config's strict object. */
export const consoleOptions = {
  console: consoleSettings.prefault({}),
  monitoring: monitoringSettings.prefault({}),
  alerts: z.record(z.string().regex(/^[\w-]{1,50}$/), alertChannel).default({}),
  sources: sources.default({}),
};
