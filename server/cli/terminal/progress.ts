import stringWidth from "string-width";
import type { ExecutionSummary } from "../../insight/views/batch.ts";
import { amount, count, duration } from "./format.ts";
import { inert } from "./output.ts";

const MAX_BAR = 30;
const MIN_BAR = 8;

/** `load ██████░░░░ 60%  60 / 100  25/s  2s left`. It never wraps: on a narrow terminal it loses parts instead. */
export function progressLine(
  { currentStep, progress, status }: Pick<ExecutionSummary, "currentStep" | "progress" | "status">,
  columns: number,
): string {
  const name = inert(currentStep?.name ?? "starting");
  const own = progress?.step === currentStep?.name ? progress : null;
  const parts = [
    own?.percent != null && `${own.percent}%`,
    own && amount(own),
    own?.ratePerSecond != null && `${count(own.ratePerSecond)}/s`,
    own?.etaMs != null && `${duration(Math.ceil(own.etaMs / 1000) * 1000)} left`,
    own && own.skipped > 0 && `${count(own.skipped)} skipped`,
    status === "STOPPING" && "stopping",
  ].filter((part) => typeof part === "string");

  const room = Math.min(MAX_BAR, columns - 1 - stringWidth([name, "", ...parts].join("  ")));
  if (own?.percent != null && room >= MIN_BAR) {
    const filled = Math.floor((room * own.percent) / 100);
    parts.unshift("█".repeat(filled) + "░".repeat(room - filled));
  }
  const shown = [name, ...parts];
  while (stringWidth(shown.join("  ")) >= columns && shown.length > 0) shown.pop();
  return shown.join("  ");
}
