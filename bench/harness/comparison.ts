import { type Contender, percentile, type Sample, type Target } from "./suite.ts";

export interface Spread {
  median: number;
  runs: number[];
}

export interface Figure extends Spread {
  unit: string;
}

interface Result {
  name: string;
  figures: Figure[];
  /** To the first contender. */
  ratio?: Spread;
}

export interface Verdict {
  target: Target;
  ours: Figure;
  theirs: Figure;
  atDefaults?: Figure;
  ratio: Spread;
  met: boolean;
}

export interface Comparison {
  title: string;
  contenders: Result[];
  verdicts: Verdict[];
}

function summarize(samples: Sample[]): Figure[] {
  return Object.keys(samples[0] ?? {}).map((unit) => {
    const runs = samples.map((sample) => sample[unit] ?? Number.NaN);
    return { unit, median: percentile(runs, 0.5), runs };
  });
}

/** The ratio of the medians, and that of each round's runs. */
function ratioOf(ours: Figure, theirs: Figure): Spread {
  const runs = ours.runs.map((value, round) => value / (theirs.runs[round] ?? Number.NaN));
  return { median: ours.median / theirs.median, runs };
}

function isMet(target: Target, ours: number, theirs: number): boolean {
  if ("atLeast" in target) return ours >= theirs * target.atLeast;
  return ours <= ("atMost" in target ? theirs * target.atMost : theirs + target.atMostPlus);
}

/** No verdict when either side was left out of the run. */
function judge(target: Target, results: Result[]): Verdict[] {
  const figureOf = (name?: string): Figure | undefined => results.find((result) => result.name === name)?.figures[0];
  const [ours, theirs, atDefaults] = ["Tidemark", target.peer, target.defaults].map(figureOf);
  if (!ours || !theirs) return [];
  const met = [theirs, atDefaults ?? theirs].every(({ median }) => isMet(target, ours.median, median));
  return [{ target, ours, theirs, atDefaults, ratio: ratioOf(ours, theirs), met }];
}

export async function compare(
  title: string,
  contenders: [string, Contender][],
  runs: number,
  targets: Target[] = [],
): Promise<Comparison> {
  const entries = contenders.map(([name, run]) => ({ name, run, samples: [] as Sample[] }));
  for (let round = 0; round < runs; round++) {
    // The order flips each round, so that nobody always inherits the same neighbour's dirty pages.
    for (const { run, samples } of round % 2 === 0 ? entries : entries.toReversed()) samples.push(await run());
  }
  const [baseline] = summarize(entries[0]?.samples ?? []);
  const results = entries.map(({ name, samples }, index) => {
    const figures = summarize(samples);
    const [first] = figures;
    const comparable = index > 0 && first && first.unit === baseline?.unit;
    return { name, figures, ratio: comparable ? ratioOf(first, baseline) : undefined };
  });
  return { title, contenders: results, verdicts: targets.flatMap((target) => judge(target, results)) };
}
