import type { Reader, Source } from "./source.ts";

const MAX_JOBS = 2000;

/** The jobs that have an instance. It hops along the index from one name to the next, where DISTINCT would read it all. */
export async function storedJobNames(source: Source): Promise<string[]> {
  const { instances } = source.tables;
  const rows = await source.read<{ name: string }>`
    with recursive job (name) as (
      select min(job_name) from ${instances} i
      union all
      select (select min(job_name) from ${instances} i where job_name > job.name) from job where name is not null
    )
    select name from job where name is not null limit ${MAX_JOBS}`;
  return rows.map(({ name }) => name);
}

/** With the config's jobs that have never run. */
export async function jobNames({ source, config }: Reader): Promise<string[]> {
  const names = new Set([...(await storedJobNames(source)), ...config.jobs.map(({ name }) => name)]);
  return [...names].sort((a, b) => a.localeCompare(b, "en"));
}
