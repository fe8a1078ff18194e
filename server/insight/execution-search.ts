import { TidemarkError } from "../../lib/errors.ts";
import { suggestion } from "../../lib/options.ts";
import { Status } from "./views/batch.ts";

/** What a search asks for. All of it must hold; of several statuses or jobs, any. */
export interface ExecutionSearch {
  statuses: Status[];
  jobs: string[];
  /** Parts of a job's name. */
  words: string[];
  params: [name: string, value: string][];
  id?: number;
  instanceId?: number;
  nodeId?: string;
  startedBy?: string;
}

export const RUNNING: Status[] = ["STARTING", "STARTED", "STOPPING"];
const QUALIFIERS = ["job", "status", "param.<name>", "node", "by", "instance"];
const MAX_TERMS = 8;

export function parseId(text: string): number | undefined {
  return /^#?\d{1,15}$/.test(text) ? Number(text.replace("#", "")) : undefined;
}

function invalid(problem: string): TidemarkError {
  return new TidemarkError("invalid", "INVALID_SEARCH", problem);
}

export function parseStatuses(text: string): Status[] {
  return text.split(",").flatMap((word) => {
    if (word.toLowerCase() === "running") return RUNNING;
    const status = Status.safeParse(word.toUpperCase());
    if (status.success) return status.data;
    throw invalid(`There is no status "${word}". Use running, ${Status.options.join(", ").toLowerCase()}.`);
  });
}

function addTerm(search: ExecutionSearch, qualifier: string, value: string): void {
  if (qualifier.startsWith("param.")) search.params.push([qualifier.slice("param.".length), value]);
  else if (qualifier === "job") search.jobs.push(value);
  else if (qualifier === "status") search.statuses.push(...parseStatuses(value));
  else if (qualifier === "node") search.nodeId = value;
  else if (qualifier === "by") search.startedBy = value;
  else if (qualifier !== "instance") {
    const hint = suggestion(qualifier, QUALIFIERS) || ` Use ${QUALIFIERS.join(", ")}.`;
    throw invalid(`There is no qualifier "${qualifier}".${hint}`);
  } else if (parseId(value) !== undefined) search.instanceId = parseId(value);
  else throw invalid(`instance: takes an id, not "${value}".`);
}

/**
 * Reads `job:copyWindow status:failed param.window:"A 1"`. `window=A`, as instances are named, is a parameter too.
 * A qualifier with no value is still being typed, and is left out.
 */
export function parseSearch(text: string): ExecutionSearch {
  const search: ExecutionSearch = { statuses: [], jobs: [], words: [], params: [] };
  const terms = [...text.matchAll(/(?=\S)(?:([^\s:="]+)([:=]))?(?:"([^"]*)"?|(\S*))/g)];
  if (terms.length > MAX_TERMS) throw invalid(`A search has ${MAX_TERMS} terms at most.`);
  for (const [, qualifier, separator, quoted, bare] of terms) {
    const value = quoted ?? bare ?? "";
    if (value === "" && quoted === undefined) continue;
    if (qualifier !== undefined) addTerm(search, separator === "=" ? `param.${qualifier}` : qualifier, value);
    else if (parseId(value) !== undefined) search.id = parseId(value);
    else search.words.push(value.toLowerCase());
  }
  return search;
}
