import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { LAUNCH_MS, TICK_MS } from "./config.ts";

const ROWS = 2000;

// One record in 97 cannot be read, and the table refuses one in 89. The job filters out one in 17.
const amount = (n) => (n % 97 === 0 ? "oops" : n % 89 === 0 ? -1 : n * 3);
export const GOOD_ROWS = Array.from({ length: ROWS }, (_, index) => index + 1).filter(
  (n) => amount(n) > 0 && n % 17,
).length;

export async function prepareWorkload(sql, folder) {
  const lines = Array.from({ length: ROWS }, (_, index) => `${index + 1},${amount(index + 1)}\n`);
  writeFileSync(join(folder, "input.csv"), `n,amount\n${lines.join("")}`);
  await sql`
    create table imported (round int, n int, amount int check (amount >= 0));
    create table imported_keyed (id bigserial primary key, round int, n int, amount int);
    create table copied (round int, n int, amount int);
    create table slots (name text, slot timestamptz);
    create index on imported (round); create index on imported_keyed (round, id); create index on copied (round)`.simple();
}

/** Everything that a round left behind, in a form that is the same for every round that went right. */
export async function fingerprint(sql, folder, round, { instanceId, status, result }) {
  const rowsOf = (table) => sql`
    select count(*) || ' rows ' || md5(string_agg(n || ':' || amount, ',' order by n)) from ${sql(table)} where round = ${round}`;
  const steps = sql`batch_step_execution join batch_job_execution using (job_execution_id)`;
  const [stored] = await sql`
    select (${rowsOf("imported")}) as imported, (${rowsOf("imported_keyed")}) as keyed, (${rowsOf("copied")}) as copied,
      (select string_agg(position || phase, ',' order by position) from ${steps} join tidemark_skip using (step_execution_id)
        where job_instance_id = ${instanceId}) as skips,
      (select sum(write_count) from ${steps} where job_instance_id = ${instanceId}) as written`;
  const file = status === "COMPLETED" && readFileSync(join(folder, `export-${round}.csv`));
  return { status, result, ...stored, file: file && createHash("sha256").update(file).digest("hex") };
}

export function differences(round, found, undisturbed) {
  return Object.keys(undisturbed)
    .filter((key) => !isDeepStrictEqual(found[key], undisturbed[key]))
    .map(
      (key) => `Round ${round}, ${key}: ${JSON.stringify(found[key])}, undisturbed ${JSON.stringify(undisturbed[key])}`,
    );
}

/** Each trigger's slots, from its start up to its next fire, must each have run exactly once. */
export async function checkSlots(sql) {
  const rows = await sql`
    with due as (
      select trigger_name as name, to_timestamp(ms / 1000.0) as slot from qrtz_triggers,
        generate_series(start_time, next_fire_time - 1, case trigger_name when 'job' then ${LAUNCH_MS}::int else ${TICK_MS}::int end) ms
      where trigger_group = 'DEFAULT'
    )
    select name, count(due.slot)::int as slots, count(*) filter (where runs is null)::int as lost,
      count(*) filter (where runs > 1 or due.slot is null)::int as doubled
    from due full join (select name, slot, count(*) as runs from slots group by 1, 2) ran using (name, slot)
    group by name`;
  return {
    slots: rows.reduce((sum, { slots }) => sum + slots, 0),
    problems: rows
      .filter(({ lost, doubled }) => lost + doubled > 0)
      .map(({ name, lost, doubled }) => `Trigger ${name}: ${lost} slots lost, ${doubled} doubled`),
  };
}

/** What is still under way. With the triggers paused, it all has to end. */
export async function unfinished(sql) {
  const [counts] = await sql`
    select (select count(*)::int from batch_job_execution where status in ('STARTING', 'STARTED', 'STOPPING')) as executions,
      (select count(*)::int from batch_step_execution where status in ('STARTING', 'STARTED', 'STOPPING')) as steps,
      (select count(*)::int from qrtz_fired_triggers) as fires,
      (select count(*)::int from qrtz_triggers where trigger_state <> 'PAUSED') as triggers,
      (select count(*)::int from tidemark_node where ended_at is not null and settled_at is null) as takeovers`;
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `Stuck: ${count} ${what}`);
}
