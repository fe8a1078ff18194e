/** `fail`: Tidemark will not run, or will not keep its guarantees. `warn`: it runs, but not as well as it could. */
export interface Finding {
  check: string;
  status: "ok" | "warn" | "fail";
  found: string;
  remedy: string | null;
}

export type Problem = Omit<Finding, "check">;

const LISTED = 5;

export function warn(found: string, remedy: string): Problem {
  return { status: "warn", found, remedy };
}

export function fail(found: string, remedy: string): Problem {
  return { status: "fail", found, remedy };
}

/** A check's problems, or else what it found to be well. */
export function findings(check: string, well: string, ...candidates: (Problem | false)[]): Finding[] {
  const problems = candidates.filter((problem) => problem !== false);
  if (problems.length === 0) return [{ check, status: "ok", found: well, remedy: null }];
  return problems.map((problem) => ({ check, ...problem }));
}

export function listed(names: readonly string[]): string {
  return names.slice(0, LISTED).join(", ") + (names.length > LISTED ? ` and ${names.length - LISTED} more` : "");
}
