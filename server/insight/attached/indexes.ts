import type { AttachedSource } from "./source.ts";

/** What each spares is a scan of its table. */
const WANTED = [
  { table: "job_execution", columns: ["job_instance_id"], name: "job_exec_instance_ix" },
  { table: "job_execution_params", columns: ["job_execution_id"], name: "job_exec_params_ix" },
  { table: "step_execution", columns: ["job_execution_id"], name: "step_exec_job_exec_ix" },
  { table: "job_execution", columns: ["status", "job_execution_id"], name: "job_exec_status_ix" },
  { table: "job_execution", columns: ["create_time"], name: "job_exec_created_ix" },
];

/** Statements for the database's owner to run. A valid index that leads with the same column will do, whatever its name. */
export async function helpfulIndexes({ layout: { batch }, read }: AttachedSource): Promise<string[]> {
  if (!batch) return [];
  const wanted = WANTED.map(({ table, columns, name }, place) => ({
    place,
    relation: batch.prefix + table,
    leader: columns[0],
    columns: columns.join(", "),
    name: batch.prefix + name,
  }));
  const rows = await read<{ statement: string }>`
    select format('create index concurrently %I on %I.%I (%s);', name, nspname, relname, columns) as statement
    from json_to_recordset(${JSON.stringify(wanted)}::text::json) w (place int, relation text, leader text, columns text, name text)
      join pg_class c on relname = relation join pg_namespace n on n.oid = relnamespace and nspname = ${batch.schema}
    where not exists (
      select from pg_index join pg_attribute on attrelid = indrelid and attnum = indkey[0]
      where indrelid = c.oid and indisvalid and indpred is null and attname = leader)
    order by place`;
  return rows.map(({ statement }) => statement);
}
