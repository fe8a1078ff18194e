import { randomInt } from "node:crypto";
import { Command } from "commander";
import { runDrill } from "./drill.ts";

const options = new Command("npm run drill --")
  .description("Kill, freeze and cut off three nodes, restart PostgreSQL, and check every row and slot")
  .option("--faults <count>", "how many faults", Number, 100)
  .option("--seed <number>", "draws the same faults again", Number, randomInt(1_000_000))
  .option("--heartbeat-ms <ms>", "the nodes' heartbeat; faults last up to 20 beats", Number, 100)
  .parse()
  .opts();

console.log(`Drill of ${options.faults} faults, --seed ${options.seed}`);
const onFault = (number, { kind, victim }) => console.log(`${number}: ${kind}, node ${victim + 1}`);
const { problems, errors, ...tally } = await runDrill({ ...options, onFault });
console.log(tally);
for (const error of errors) console.log("A node logged:", JSON.stringify(error));
console.log(problems.length === 0 ? "Nothing lost, nothing doubled, nothing stuck." : problems.join("\n"));
process.exit(problems.length === 0 ? 0 : 1);
