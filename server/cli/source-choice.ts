// `--source`, for the commands that also work on an attached Java system.
import { Option } from "commander";
import type { Diagnosis } from "../insight/views/common.ts";

export interface SourceChoice {
  source?: string;
}

export function sourceOption(): Option {
  return new Option("--source <name>", "one of the config's `sources`, in place of Tidemark's own database");
}

/** The command that a diagnosis offers names no source. Pasted, it would act on Tidemark's own object of that id. */
export function offeredOn<View extends { diagnosis: Diagnosis | null }>({ source }: SourceChoice, view: View): View {
  const { diagnosis } = view;
  if (source === undefined || !diagnosis) return view;
  return { ...view, diagnosis: { ...diagnosis, next: { ...diagnosis.next, action: null } } };
}
