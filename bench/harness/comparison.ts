import { type Contender, percentile, type Sample } from "./suite.ts";

interface Figure {
  unit: string;
  median: number;
  runs: number[];
}

export interface Comparison {
  title: string;
  contenders: { name: string; figures: Figure[]; ratio?: number }[];
}

function summarize(samples: Sample[]): Figure[] {
  return Object.keys(samples[0] ?? {}).map((unit) => {
    const runs = samples.map((sample) => sample[unit] ?? Number.NaN);
    return { unit, median: percentile(runs, 0.5), runs };
  });
}

export async function compare(title: string, contenders: Record<string, Contender>, runs: number): Promise<Comparison> {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, samples: [] as Sample[] }));
  for (let round = 0; round < runs; round++) {
    // The order flips each round, so that nobody always inherits the same neighbour's dirty pages.
    for (const { run, samples } of round % 2 === 0 ? entries : entries.toReversed()) samples.push(await run());
  }
  const baseline = summarize(entries[0]?.samples ?? [])[0];
  return {
    title,
    contenders: entries.map(({ name, samples }, index) => {
      const figures = summarize(samples);
      const [first] = figures;
      const comparable = index > 0 && first && first.unit === baseline?.unit;
      return { name, figures, ratio: comparable ? first.median / baseline.median : undefined };
    }),
  };
}

const { format } = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function describe({ unit, median, runs }: Figure): string {
  const range = runs.length > 1 ? ` (${format(Math.min(...runs))} to ${format(Math.max(...runs))})` : "";
  return `${format(median)} ${unit}${range}`;
}

export function formatComparison({ title, contenders }: Comparison): string {
  const width = Math.max(...contenders.map(({ name }) => name.length));
  const lines = contenders.map(({ name, figures, ratio }) => {
    const [first, ...rest] = figures.map(describe);
    const share = ratio === undefined ? [] : [`${ratio.toFixed(2)}x`];
    return `    ${[name.padEnd(width), first, ...share, ...rest].join("   ")}`;
  });
  return [`  ${title}`, ...lines].join("\n");
}
