// A long history in Spring Batch 6's own tables, with only the indexes of its own script. Half of it belongs to one
// job, and one job has not run since the beginning.
import { readFileSync } from "node:fs";
import type { Sql } from "postgres";
import { packagePath } from "../../lib/package.ts";
import { executionRows } from "../api/history.ts";

function dump(name: string): string {
  return readFileSync(packagePath("test/interop/dumps", `${name}.sql`), "utf8");
}

/** Fills an empty database. Each execution has two parameters and one step, whose context Java wrote. */
export async function seedJavaHistory(sql: Sql, executions: number): Promise<void> {
  const rows = executionRows(executions);
  await sql.unsafe(dump("spring-batch-6.0.6") + dump("quartz-2.5.2"));
  await sql.unsafe(`
    set local session_replication_role = replica;
    create temporary table sample on commit drop as select short_context from batch_step_execution_context where step_execution_id = 1;
    truncate batch_job_instance cascade;
    insert into batch_job_instance
      select n, 0, case when n < 100 then 'retired' else job end, md5(n::text) from ${rows} where not is_restart;
    insert into batch_job_execution select n, 2, instance, at, at, ended, status, status, '', ended from ${rows};
    insert into batch_job_execution_params
      select n, name, 'java.lang.String', value, 'Y'
      from ${rows}, lateral (values ('window', 'w' || instance), ('region', 'r' || instance % 7)) p (name, value);
    insert into batch_step_execution
      select n, 6, 'load', n, at, at, ended, status, 5, 100, 0, 100, 0, 0, 0, 0, status, '', ended from ${rows};
    insert into batch_step_execution_context select n, short_context from sample, generate_series(1, ${executions}) n`);
  await sql`vacuum analyze`;
}
