import { createReadStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { onBoth, titleOf, type Work } from "../chunks/copies.ts";
import { checkTarget, resetTarget, seed } from "../chunks/rows.ts";
import type { Bench } from "../harness/suite.ts";
import { DEFAULTS, type Sides, TUNED } from "./sides.ts";

export async function compareWriters(bench: Bench, sides: Sides): Promise<void> {
  const { database } = sides;
  const { sql } = database;
  const compare = (name: string, atLeast: number, work: Work): Promise<void> =>
    bench.compare(titleOf(name, work), onBoth(sides, work), {
      targets: [{ peer: TUNED, defaults: DEFAULTS, atLeast }],
    });
  const seeded = async (chunks: number): Promise<number> => {
    const rows = 1000 * bench.scaled(chunks);
    await seed(database, rows);
    return rows;
  };

  const exported = await seeded(500);
  const to = join(bench.folder, "target.csv");
  await compare("Table to CSV", 2, {
    rows: exported,
    args: { size: 1000, to },
    async prepare() {
      rmSync(to, { force: true });
      await resetTarget(database);
    },
    async check() {
      await pipeline(createReadStream(to), await sql`copy target from stdin (format csv, header)`.writable());
      await checkTarget(database, exported);
    },
  });

  await compare("Upserts, half of them updates", 2, {
    rows: await seeded(200),
    args: { size: 1000, upsert: true },
    async prepare() {
      await resetTarget(database);
      await sql`insert into target select * from source where id % 2 = 0`;
    },
  });

  const rows = await seeded(15);
  const bad = rows / 100;
  await sql`alter table target add check (id % 100 <> 50)`;
  await compare("1% bad rows skipped on write", 5, {
    rows,
    args: { size: 1000, skipLimit: bad },
    check: () => database.expectRows("target", rows - bad),
  });
}
