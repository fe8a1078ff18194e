import type { Command } from "commander";
import { describeSchedule } from "../../scheduler/describe.ts";
import { nextFireTimes } from "../../scheduler/preview.ts";
import { parseCron } from "../../scheduler/time/cron.ts";
import { type GlobalOptions, instant, wholeNumber } from "../options.ts";
import { time, wallTime } from "../terminal/format.ts";
import { printResult } from "../terminal/output.ts";
import { align } from "../terminal/table.ts";

interface CronOptions extends GlobalOptions {
  zone: string;
  count: number;
  after?: string;
}

function explain(cron: string, { json, zone, count, after }: CronOptions): void {
  const next = nextFireTimes({ cron, zone }, { after: new Date(after ?? Date.now()), count }).map((at) => at.toJSON());
  const words = describeSchedule({ cron, zone });
  const { expression } = parseCron(cron);
  const times = align(next.map((at) => (zone === "UTC" ? [wallTime(at, zone)] : [wallTime(at, zone), time(at)])));
  const lines = [
    words,
    ...(expression === cron ? [] : [`Stored as: ${expression}`]),
    "",
    times || "It never fires again.",
  ];
  printResult({ json }, { expression, zone, words, next }, lines.join("\n"));
}

export function register(program: Command): void {
  program
    .command("cron")
    .description("put a cron expression in words, with its next times")
    .argument("<expression>", "Unix or Quartz cron, in quotes")
    .option("--zone <zone>", "an IANA time zone", "UTC")
    .option("--count <n>", "how many times to list", wholeNumber(1, 1000), 5)
    .option("--after <time>", "list from this time on, instead of now", instant)
    .action((cron: string, _, command: Command) => explain(cron, command.optsWithGlobals()));
}
