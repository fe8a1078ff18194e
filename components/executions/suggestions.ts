import type { ExecutionSummary } from "../../server/http/api-types.ts";
import type { Choice } from "../ui/picker.tsx";

const STATUSES = ["running", "failed", "completed", "stopped", "stopping", "abandoned", "unknown"];

type Vocabulary = Map<string, { detail: string; values: string[] }>;

type Seen = Pick<ExecutionSummary, "job" | "params" | "nodeId" | "startedBy">;

/** The qualifiers, with the values that the jobs' names and the rows on screen offer. */
export function vocabularyOf(jobs: string[], rows: readonly Seen[]): Vocabulary {
  const params = rows.flatMap((row) => row.params).filter(({ identifying }) => identifying);
  return new Map([
    ["job", { detail: "The job's name", values: [...jobs, ...rows.map(({ job }) => job)] }],
    ["status", { detail: "Running, failed, …", values: STATUSES }],
    ["node", { detail: "The node that ran it", values: rows.flatMap(({ nodeId }) => nodeId ?? []) }],
    ["by", { detail: "Who started it", values: rows.flatMap(({ startedBy }) => startedBy ?? []) }],
    ["instance", { detail: "An instance's id", values: [] }],
    ...[...new Set(params.map(({ name }) => name))].map((wanted) => {
      const values = params.flatMap(({ name, value }) => (name === wanted && value !== null ? [value] : []));
      return [`param.${wanted}`, { detail: "A parameter", values }] as const;
    }),
  ]);
}

/** Ways to finish the last term of a search. The syntax has no escape, so a value with a quote is not offered. */
export function suggestTerms(text: string, vocabulary: Vocabulary): Choice[] {
  const start = text.lastIndexOf(" ") + 1;
  const [before, term] = [text.slice(0, start), text.slice(start)];
  const colon = term.indexOf(":");
  if (colon < 0) {
    return [...vocabulary]
      .filter(([qualifier]) => qualifier.includes(term))
      .map(([qualifier, { detail }]) => ({ value: `${before}${qualifier}:`, title: `${qualifier}:`, detail }));
  }
  const [qualifier, typed] = [term.slice(0, colon), term.slice(colon + 1).toLowerCase()];
  return [...new Set(vocabulary.get(qualifier)?.values)]
    .filter((value) => value.toLowerCase().includes(typed) && !value.includes('"'))
    .map((value) => `${qualifier}:${/^\S+$/.test(value) ? value : `"${value}"`}`)
    .map((title) => ({ value: `${before}${title} `, title }));
}
