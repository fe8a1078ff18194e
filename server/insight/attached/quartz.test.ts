import { expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../../../lib/logger.ts";
import { attachApi, javaDatabase } from "../../../test/support/attached.ts";
import { startAlerts } from "../../alerts/alerts.ts";

const zone = "Europe/Berlin";
const byName = ({ items }) => Object.fromEntries(items.map((item) => [item.name, item]));
const timesOf = ({ upcoming }) => upcoming.flatMap(({ at, note }) => (note === "excluded" ? [] : at));

test("each scheduler is a source of its own, with its triggers, data, calendars and nodes", async () => {
  const { readerUrl, sql } = await javaDatabase("quartz-2.5.2");
  await sql`update qrtz_scheduler_state set last_checkin_time = 1e12`;
  await sql`update qrtz_triggers set next_fire_time = 1e12 where trigger_name = 'tick'`;
  const orders = await attachApi({ url: readerUrl, zone }, {}, "java/orders");
  await orders.until("/sources", {
    items: [
      { name: "tidemark" },
      { name: "java/billing", batch: false, scheduler: true },
      { name: "java/orders", description: "Quartz scheduler orders" },
    ],
  });
  expect(byName(await orders.get("/triggers"))).toMatchObject({
    nightly: { schedule: { kind: "cron", expression: "0 30 2 * * ?", zone }, target: { name: "report" }, origin: null },
    monthEnd: { misfire: { policy: "skip" } },
    fortnightly: { schedule: { words: "Every 2 weeks" } },
    officeHours: { schedule: { words: "Every 15 minutes from 09:00 to 17:30, on Mon, Tue, Wed, Thu, Fri" } },
    once: { schedule: { kind: "at" }, priority: 9 },
    paused: { state: "PAUSED", diagnosis: { summary: "Paused with group maintenance." } },
    tick: { schedule: { words: "Every second" }, diagnosis: { code: "no-scheduler" } },
  });
  const data = { region: "华东 a=b", "two words": " line\nbreak", order: "17" };
  expect((await orders.get("/triggers/DEFAULT/once")).definition.data).toEqual({ ...data, id: "9007199254740993" });
  expect((await orders.own.get("/triggers/DEFAULT/once?source=java/billing")).definition.data).toEqual(data);
  expect((await orders.get("/triggers/DEFAULT/once", "viewer")).definition.data).toBeUndefined();
  expect((await orders.get("/triggers/DEFAULT/held")).definition.overlap).toBe("wait");
  // 1 January 2100 is a Friday, and the calendar leaves out weekends.
  expect(timesOf(await orders.get("/triggers/DEFAULT/nightly")).slice(0, 2)).toEqual([
    "2100-01-01T01:30:00.000Z",
    "2100-01-04T01:30:00.000Z",
  ]);
  const calendars = byName(await orders.get("/calendars?year=2026"));
  expect(calendars.annual.excludedDays).toEqual(["2026-12-25"]);
  expect(calendars.holidays.excludedDays.slice(-4)).toEqual(["2026-12-20", "2026-12-25", "2026-12-26", "2026-12-27"]);
  expect(calendars.daily.words).toContain("all but 09:00:00 to 17:30:15");
  expect((await orders.get("/nodes")).items).toMatchObject([{ id: "node-a", state: "silent", host: null }]);
  expect((await orders.get("/scheduler")).firedTriggers).toMatchObject([{ trigger: { name: "held" }, leftover: true }]);
  expect((await orders.get("/executions")).items).toEqual([]);
  expect(JSON.stringify(await orders.get("/overview"))).not.toContain("tidemark start");
});

test("next fires follow Quartz over a change of the clocks, and a schedule that only Java knows hides no other", async () => {
  const { url, sql } = await javaDatabase("quartz-2.5.2");
  const next = Date.parse("2100-03-27T01:30:00Z");
  await sql`update qrtz_triggers set calendar_name = null, next_fire_time = ${next} where trigger_name = 'nightly'`;
  await sql`update qrtz_cron_triggers set cron_expression = '0 0 18 ? * MONDAY-FRIDAY/0' where trigger_name = 'monthEnd'`;
  await sql`update qrtz_triggers set trigger_type = 'BLOB' where trigger_name = 'once'`;
  await sql`update qrtz_simprop_triggers set str_prop_2 = 'GMT+08:00' where trigger_name = 'fortnightly'`;
  await sql`update qrtz_calendars set calendar = '\\xaced' where calendar_name = 'annual'`;
  const java = await attachApi({ url, scheduler: "orders" });
  // There is no 02:30 on 28 March, and Quartz loses that day.
  expect(timesOf(await java.get("/triggers/DEFAULT/nightly")).slice(0, 2)).toEqual([
    "2100-03-27T01:30:00.000Z",
    "2100-03-29T00:30:00.000Z",
  ]);
  expect(byName(await java.get("/triggers"))).toMatchObject({
    monthEnd: { schedule: { words: "A CRON schedule that only Java can evaluate" } },
    once: { schedule: { kind: "other" } },
    fortnightly: { schedule: { zone: "Etc/GMT-8" } },
    officeHours: { schedule: { kind: "daily", zone: null } },
  });
  for (const name of ["monthEnd", "once", "officeHours"]) {
    const trigger = await java.get(`/triggers/DEFAULT/${name}`);
    expect(timesOf(trigger)).toEqual([trigger.nextFireAt]);
  }
  expect(byName(await java.get("/calendars")).annual.words).toContain("cannot be read");
});

test("actions wait for Quartz's lock, keep a non-concurrent job blocked, and leave an unclustered scheduler alone", async () => {
  const { url, sql } = await javaDatabase("quartz-2.5.2");
  await sql`update qrtz_triggers set job_name = 'hold', trigger_state = 'BLOCKED' where sched_name = 'orders' and trigger_name = 'nightly'`;
  const java = await attachApi({ url, operate: true }, {}, "java/orders");
  await sql.begin(async (held) => {
    await held`select from qrtz_locks where sched_name = 'orders' for update`;
    expect((await java.send("POST", "/triggers/DEFAULT/nightly/pause")).code).toBe("ROW_LOCKED");
  });
  expect((await java.post("/triggers/DEFAULT/nightly/pause")).state).toBe("PAUSED_BLOCKED");
  expect((await java.own.get("/triggers/DEFAULT/nightly?source=java/billing")).state).toBe("WAITING");
  expect((await java.post("/triggers/DEFAULT/nightly/resume")).state).toBe("BLOCKED");
  await java.post("/triggers/DEFAULT/nightly/fire");
  expect((await java.get("/triggers?q=MT_")).items).toMatchObject([{ state: "BLOCKED", target: { name: "hold" } }]);
  expect((await java.send("POST", "/triggers/maintenance/paused/resume")).code).toBe("GROUP_PAUSED");
  expect((await java.send("POST", "/triggers/DEFAULT/nope/pause")).code).toBe("UNKNOWN_TRIGGER");
  await sql`delete from qrtz_locks`;
  expect((await java.send("POST", "/triggers/DEFAULT/tick/pause")).code).toBe("NOT_CLUSTERED");
});

test("alerts and metrics cover each attached source", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6", "quartz-2.5.2");
  await sql`update batch_job_execution set end_time = now() - interval '9 days'`;
  await sql`update batch_job_execution set end_time = now() at time zone ${zone}::text where job_execution_id = 3`;
  await sql`update qrtz_triggers set trigger_state = 'ERROR' where trigger_name = 'tick'`;
  const alerts = [];
  const options = {
    alerts: { test: { send: (alert) => alerts.push(alert) } },
    monitoring: { alertIntervalMs: 20 },
    console: { publicUrl: "https://jobs.example.com" },
  };
  const { own } = await attachApi({ url, zone, successWithinMs: { copyWindow: 3_600_000 } }, options);
  onTestFinished(startAlerts({ database: own.database, config: own.config, logger: silentLogger }).stop);
  const sent = (...lines) =>
    vi.waitFor(
      () => expect(alerts.map(({ kind, source, title }) => `${source} ${kind} ${title}`).sort()).toEqual(lines.sort()),
      60_000,
    );
  const first = [
    "java failed copyWindow window=window-B",
    "java no-success copyWindow",
    "java/billing waiting tick",
    "java/orders waiting tick",
  ];
  await sent(...first);
  expect(alerts.find(({ kind }) => kind === "failed").url).toBe("https://jobs.example.com/executions/3?source=java");
  const metrics = await own.get("/metrics");
  expect(metrics).toContain('tidemark_triggers{state="ERROR",source="java/orders"} 1');
  expect(metrics).toContain('tidemark_last_success_timestamp_seconds{job_name="samples",source="java"}');
  await sql`update batch_job_execution set status = 'COMPLETED' where job_execution_id = 3`;
  await sql`update batch_job_execution set end_time = now() at time zone ${zone}::text where job_execution_id = 4`;
  await sent(...first, "java recovered copyWindow window=window-B", "java recovered copyWindow");
});
