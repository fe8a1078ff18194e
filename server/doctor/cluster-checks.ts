// Checks of what is stored: triggers and nodes.
import type { Store } from "../../db/store.ts";
import type { Config } from "../config.ts";
import { misfirePolicy } from "../scheduler/time/misfire.ts";
import { type Finding, fail, findings, listed, warn } from "./finding.ts";
import { CLOCK_REMEDY, MAX_SKEW_MS } from "./server-checks.ts";

export async function checkMisfires({ sql, s }: Store, config: Config): Promise<Finding[]> {
  const stored = await sql<{ name: string; type: string; code: number }[]>`
    select trigger_name as name, trigger_type as type, coalesce(misfire_instr, 0) as code
    from ${s}.tidemark_trigger join ${s}.qrtz_triggers using (trigger_group, trigger_name) where trigger_state <> 'COMPLETE'`;
  const invalid = stored.filter(({ type, code }) => !misfirePolicy(code, type === "SIMPLE" ? "simple" : "cron"));
  const unchosen = [
    ...config.triggers.filter((trigger) => trigger.cron !== undefined && trigger.misfire === "smart"),
    ...stored.filter(({ type, code }) => type === "CRON" && misfirePolicy(code, "cron") === "smart"),
  ];
  return findings(
    "misfire",
    "Every cron trigger has a definite misfire policy, and every stored instruction is valid.",
    invalid.length > 0 &&
      fail(
        `MISFIRE_INSTR is invalid for ${listed(invalid.map(({ name, code }) => `${name} (${code})`))}.`,
        "Store its definition again with `tidemark triggers edit`, or by changing it in the config; then `tidemark triggers reset`.",
      ),
    unchosen.length > 0 &&
      warn(
        `The "smart" policy leaves open what ${listed([...new Set(unchosen.map(({ name }) => name))])} should do after downtime.`,
        'Set `misfire` to "once", "skip" or "catch-up".',
      ),
  );
}

export async function checkNodes({ sql, s }: Store): Promise<Finding[]> {
  const [{ killed, skewed }] = await sql<[{ killed: string[]; skewed: string[] }]>`
    select
      array(select id from ${s}.tidemark_node
        where role <> 'command' and end_cause = 'killed' and ended_at > now() - interval '7 days' order by ended_at desc) as killed,
      array(select id || ' (' || clock_skew_ms || ' ms)' from ${s}.tidemark_node
        where ended_at is null and abs(clock_skew_ms) > ${MAX_SKEW_MS}) as skewed`;
  return [
    ...findings(
      "shutdown",
      "No node was killed in the last 7 days.",
      killed.length > 0 &&
        warn(
          `Nodes ended without handing their work over in the last 7 days: ${listed(killed)}.`,
          "Start node_modules/.bin/tidemark itself, not npx or a shell, so that it gets SIGTERM. Allow 10 s more than `worker.graceMs` before SIGKILL, and look for out-of-memory kills.",
        ),
    ),
    ...findings(
      "node-clocks",
      "No live node's clock differs from the database's.",
      skewed.length > 0 && warn(`Clocks differ from the database's on ${listed(skewed)}.`, CLOCK_REMEDY),
    ),
  ];
}
