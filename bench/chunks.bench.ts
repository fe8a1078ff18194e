import { join } from "node:path";
import { insertSelect, psqlCopy, runJob, tidemark } from "./chunks/contenders.ts";
import { CASES, exportCsv, seed } from "./chunks/rows.ts";
import type { Suite } from "./harness/suite.ts";

export default {
  description: "a chunk step against PostgreSQL's own bulk paths, and the start-up time of `tidemark run`",
  async run(bench) {
    for (const { size, rows: fullRows } of CASES) {
      const rows = bench.quick ? fullRows / 50 : fullRows;
      const database = await bench.createDatabase();
      const file = join(bench.folder, "source.csv");
      await seed(database, rows);
      await exportCsv(database, file);
      const setting = `${rows.toLocaleString("en-US")} rows, chunk ${size.toLocaleString("en-US")}`;
      await bench.compare(`Table to table, ${setting}`, {
        "INSERT … SELECT": insertSelect(database, rows),
        Tidemark: tidemark(database, rows, size),
      });
      await bench.compare(`CSV to table, ${setting}`, {
        "psql \\copy": psqlCopy(database, rows, file),
        Tidemark: tidemark(database, rows, size, file),
      });
      await database.drop();
    }

    const database = await bench.createDatabase();
    const firstCommit = (): Promise<{ sinceStartMs: number }> => runJob(database, "first-commit");
    // This run creates the tables and compiles the config, which later ones find done.
    await firstCommit();
    await bench.compare("From the start of the process to its first commit", {
      "tidemark run": async () => ({ ms: (await firstCommit()).sinceStartMs }),
    });
  },
} satisfies Suite;
