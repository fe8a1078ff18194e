import type { Diagnosis, Ref } from "./views/common.ts";

/** A diagnosis as a rule writes it. Evidence that is null or undefined is left out. */
export interface Finding {
  code: Diagnosis["code"];
  tone: Diagnosis["tone"];
  summary: string;
  since?: string | null;
  evidence?: Record<string, string | number | null | undefined>;
  next: string;
  action?: Diagnosis["next"]["action"];
  link?: Ref | null;
}

export function toDiagnosis({ code, tone, summary, since, evidence = {}, next, action, link }: Finding): Diagnosis {
  return {
    code,
    tone,
    summary,
    since: since ?? null,
    evidence: Object.entries(evidence).flatMap(([label, value]) =>
      value === null || value === undefined ? [] : { label, value: String(value) },
    ),
    next: { text: next, action: action ?? null, link: link ?? null },
  };
}

export type Rule<Facts> = (facts: Facts) => Finding | undefined;

/** The first rule that finds something decides. */
export function diagnoseBy<Facts>(rules: readonly Rule<Facts>[], facts: Facts): Diagnosis | null {
  for (const rule of rules) {
    const finding = rule(facts);
    if (finding) return toDiagnosis(finding);
  }
  return null;
}
