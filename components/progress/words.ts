import type { Progress } from "../../server/http/api-types.ts";
import { formatSpan, MINUTE_MS, SECOND_MS } from "../time/format.ts";
import { formatCount } from "../ui/format.ts";

type Amounts = Pick<Progress, "committed" | "total" | "totalEstimated" | "backlog">;

/** What follows the committed count: " / 100", " / ~100", " (expected 1,000)", a backlog, or nothing. */
export function formatOutOf({ committed, total, totalEstimated, backlog }: Amounts): string {
  if (total === null) return backlog === null ? "" : `, backlog ${formatCount(backlog)}`;
  const expected = `${totalEstimated ? "~" : ""}${formatCount(total)}`;
  return committed > total ? ` (expected ${expected})` : ` / ${expected}`;
}

export function formatCommitted(amounts: Amounts): string {
  return formatCount(amounts.committed) + formatOutOf(amounts);
}

/** Coarse, so that it does not flicker with the rate. */
export function formatTimeLeft(etaMs: number): string {
  const grainMs = etaMs < 20 * SECOND_MS ? SECOND_MS : etaMs < 2 * MINUTE_MS ? 5 * SECOND_MS : MINUTE_MS;
  return `about ${formatSpan(Math.max(1, Math.ceil(etaMs / grainMs)) * grainMs)} left`;
}
