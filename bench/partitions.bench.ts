import { connect } from "tidemark";
import { CONFIG, spread } from "./cluster/tidemark.config.ts";
import { type Bench, type Contender, type Suite, seconds } from "./harness/suite.ts";
import { withNodes } from "./harness/tidemark.ts";

interface Work {
  bound: "cpu" | "io";
  partitions: number;
  rows: number;
}

function onNodes(bench: Bench, nodes: number, work: Work): Contender {
  return async () => {
    const database = await bench.createDatabase();
    await database.sql`create table digests (digest text)`;
    const client = await connect({ database: database.url });
    const elapsed = await withNodes(database, CONFIG, nodes, () =>
      seconds(async () => client.wait(await client.launch(spread, work))),
    );
    await client.close();
    await database.expectRows("digests", work.partitions * work.rows);
    await database.drop();
    return { "rows/s": (work.partitions * work.rows) / elapsed };
  };
}

export default {
  description: "One partitioned step on more nodes, with 4 partition slots each",
  optional: true,
  async run(bench: Bench): Promise<void> {
    const scale = bench.quick ? 0.1 : 1;
    const cpu: Work = { bound: "cpu", partitions: 32, rows: 2500 * scale };
    const io: Work = { bound: "io", partitions: 32, rows: 250 * scale };
    await bench.compare("Partitions, CPU-bound process", {
      "1 node": onNodes(bench, 1, cpu),
      "2 nodes": onNodes(bench, 2, cpu),
    });
    await bench.compare("Partitions, process waiting 10 ms", {
      "1 node": onNodes(bench, 1, io),
      "8 nodes": onNodes(bench, 8, io),
    });
  },
} satisfies Suite;
