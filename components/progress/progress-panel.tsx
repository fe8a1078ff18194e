import type { ReactNode } from "react";
import type { ExecutionSummary } from "../../server/http/api-types.ts";
import { isRunning } from "../status/status.tsx";
import { capitalized, formatCount, formatRate } from "../ui/format.ts";
import { Fact, Facts } from "../ui/layout.tsx";
import { Count, Muted, Quantity } from "../ui/text.tsx";
import { Committed, ProgressBar } from "./progress-bar.tsx";
import { formatTimeLeft } from "./words.ts";

/** "step 2 of 3", for a job of several steps. */
export function stepOrdinal({ currentStep }: ExecutionSummary): string | undefined {
  if (!currentStep || (currentStep.of ?? currentStep.number) === 1) return undefined;
  return `step ${currentStep.number}${currentStep.of === null ? "" : ` of ${currentStep.of}`}`;
}

/** One step's progress in full, never a blend of several. */
export function ProgressPanel({ execution, restarts }: { execution: ExecutionSummary; restarts: number[] }): ReactNode {
  const { progress, status, currentStep } = execution;
  const ordinal = status === "COMPLETED" ? undefined : stepOrdinal(execution);
  const place = currentStep && status !== "COMPLETED" && (
    <span className="wrap-anywhere">
      <Muted>{ordinal ? `${ordinal}:` : "step"}</Muted> {currentStep.name}
    </span>
  );
  if (!progress) return place && <p>{place}</p>;
  const running = isRunning(status);
  return (
    <section aria-label="Progress" className="grid grid-cols-1 gap-2">
      <p className="flex flex-wrap items-baseline gap-x-5">
        <span>
          <span className="font-semibold text-title">
            <Committed progress={progress} />
          </span>{" "}
          <Muted>committed</Muted>
        </span>
        {progress.percent !== null && <Quantity>{`${progress.percent} %`}</Quantity>}
        {running && progress.ratePerSecond !== null && <Quantity>{formatRate(progress.ratePerSecond)}</Quantity>}
        {running && progress.etaMs !== null && <span>{formatTimeLeft(progress.etaMs)}</span>}
        {progress.failed > 0 && status !== "COMPLETED" && (
          <span className="text-bad">{formatCount(progress.failed)} read and rolled back</span>
        )}
        <span className="md:ml-auto">
          {place && currentStep?.name === progress.step ? (
            place
          ) : (
            <span className="wrap-anywhere">
              <Muted>step</Muted> {progress.step}
            </span>
          )}
        </span>
      </p>
      <ProgressBar progress={progress} status={status} restarts={restarts} className="mb-1" />
      <Facts>
        {(["scanned", "written", "filtered", "skipped", "failed", "remaining"] as const).map((count) => (
          <Fact key={count} label={capitalized(count)}>
            <Count value={progress[count]} warn={count === "skipped"} />
          </Fact>
        ))}
        {progress.position && (
          <Fact label="Checkpoint">
            <code>{progress.position}</code>
          </Fact>
        )}
      </Facts>
    </section>
  );
}
