import type { Comparison, Figure, Spread } from "./comparison.ts";
import type { Target } from "./suite.ts";

const { format } = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function withRange({ median, runs }: Spread, suffix: string): string {
  const range = runs.length > 1 ? ` (${format(Math.min(...runs))} to ${format(Math.max(...runs))})` : "";
  return `${format(median)}${suffix}${range}`;
}

function aligned(rows: string[][]): string[][] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(width(column))));
}

export function formatComparison({ title, contenders }: Comparison): string {
  const rows = contenders.map(({ name, figures, ratio }) => {
    const [first = "", ...rest] = figures.map((figure) => withRange(figure, ` ${figure.unit}`));
    return [name, first, ratio ? withRange(ratio, "x") : "", ...rest];
  });
  return [`  ${title}`, ...aligned(rows).map((row) => `    ${row.join("   ").trimEnd()}`)].join("\n");
}

function describe(target: Target): string {
  if ("atLeast" in target) return `≥ ${target.atLeast}x`;
  return "atMost" in target ? `≤ ${target.atMost}x` : `≤ peer + ${target.atMostPlus}`;
}

/** Every comparison that has a target, as a Markdown table. */
export function formatTable(comparisons: Comparison[]): string {
  const median = (figure: Figure): string => `${format(figure.median)} ${figure.unit}`;
  const rows = comparisons.flatMap(({ title, verdicts }) =>
    verdicts.map(({ target, ours, theirs, atDefaults, ratio, met }) => [
      title,
      median(ours),
      target.peer,
      median(theirs),
      atDefaults ? median(atDefaults) : "",
      withRange(ratio, "x"),
      describe(target),
      met ? "met" : "NOT MET",
    ]),
  );
  if (rows.length === 0) return "";
  const header = ["Work", "Tidemark", "Peer", "Its figure", "At its defaults", "Ratio", "Target", "Result"];
  return ["", ...aligned([header, header.map(() => "---"), ...rows]).map((row) => `| ${row.join(" | ")} |`)].join("\n");
}
