import fc from "fast-check";
import { expect, test } from "vitest";
import { seedHistory } from "../../bench/api/history.ts";
import { createTestDatabase } from "../../test/support/database.ts";
import { defineConfig } from "../config.ts";
import { countExecutions, listExecutions } from "./execution-list.ts";
import { parseSearch } from "./execution-search.ts";
import { ownSource } from "./own-source.ts";

async function withHistory(executions, check) {
  const database = await createTestDatabase();
  try {
    await seedHistory(database.sql, { executions, fires: 1 });
    await check(
      { source: ownSource(database), config: defineConfig({}), actor: { name: "ada", role: "viewer" } },
      database.sql,
    );
  } finally {
    await database.close();
  }
}

test("any filter, paged either way, gives what a plain filter over all rows gives", () =>
  withHistory(400, async (reader, sql) => {
    const all = await sql`
      select job_execution_id::int as id, job_name as job, status, create_time as at, started_by as by, parameter_value as region
      from batch_job_execution join tidemark_execution using (job_execution_id) join batch_job_execution_params using (job_execution_id)
      where parameter_name = 'region' order by 1`;
    const optional = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
    // Half a second before an execution, so that the microseconds which a Date drops do not matter.
    const time = optional(...all.map(({ at }) => new Date(at - 500).toISOString()));
    const filters = fc.record({
      word: optional("job-0", "JOB-1", "job", "nothing"),
      region: optional("r3"),
      by: optional("ada"),
      statuses: fc.subarray(["FAILED", "COMPLETED", "STOPPED"]),
      from: time,
      to: time,
      order: fc.constantFrom("newest", "oldest"),
    });
    await fc.assert(
      fc.asyncProperty(filters, async ({ word, region, by, statuses, from, to, order }) => {
        const q = [word, region && `param.region:${region}`, by && `by:${by}`].filter(Boolean).join(" ");
        const anyStatus = all.filter(
          (row) =>
            row.job.includes(word?.toLowerCase() ?? "") &&
            row.region === (region ?? row.region) &&
            row.by === (by ?? row.by) &&
            !(from && row.at < new Date(from)) &&
            !(to && row.at >= new Date(to)),
        );
        const expected = anyStatus
          .filter((row) => statuses.length === 0 || statuses.includes(row.status))
          .map(({ id }) => id);
        const found = [];
        for (let cursor: string | null | undefined; cursor !== null; ) {
          const page = await listExecutions(reader, { q, status: statuses.join(), from, to, order, limit: 70, cursor });
          found.push(...page.items.map(({ id }) => id));
          cursor = page.nextCursor;
        }
        expect(found).toEqual(order === "oldest" ? expected : expected.toReversed());
        const counts = await countExecutions(reader, { q, from, to });
        expect(counts.all).toEqual({ count: anyStatus.length, capped: false });
        expect(counts.byStatus.FAILED.count).toBe(anyStatus.filter(({ status }) => status === "FAILED").length);
      }),
      { numRuns: 40 },
    );
  }));

test("counts stop at 10,000", () =>
  withHistory(10_400, async (reader) => {
    expect(await countExecutions(reader, {})).toMatchObject({
      all: { count: 10_000, capped: true },
      byStatus: { COMPLETED: { count: 10_000, capped: true }, STOPPED: { count: 11, capped: false } },
    });
    // Execution 3 is older than the matches that are counted, and is counted all the same.
    expect((await countExecutions(reader, { q: "job" })).byStatus).toMatchObject({
      COMPLETED: { capped: true },
      FAILED: { count: 211, capped: false },
      STARTED: { count: 0, capped: false },
    });
  }));

test("a search takes qualifiers, quoted values, ids and a qualifier that is still being typed", () => {
  expect(parseSearch('job:copy status:failed,running param.window:"A 1" at=02:30 #88 Orders node:')).toEqual({
    jobs: ["copy"],
    statuses: ["FAILED", "STARTING", "STARTED", "STOPPING"],
    params: [
      ["window", "A 1"],
      ["at", "02:30"],
    ],
    id: 88,
    words: ["orders"],
  });
  expect(() => parseSearch("stats:failed")).toThrow('Did you mean "status"?');
  expect(() => parseSearch("status:broken")).toThrow('There is no status "broken"');
});
