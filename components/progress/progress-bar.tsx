import clsx from "clsx";
import type { ReactNode } from "react";
import type { Progress, Status } from "../../server/http/api-types.ts";
import { isRunning } from "../status/status.tsx";
import { formatCount } from "../ui/format.ts";
import { Absent, Muted } from "../ui/text.tsx";
import { formatCommitted, formatOutOf } from "./words.ts";

interface ProgressProps {
  progress: Progress;
  status: Status;
  /** Where attempts resumed. The default is where this one did. */
  restarts?: readonly number[];
}

/**
 * Solid up to the last commit, with a tick at the checkpoint, a notch at each restart and hatching over work that
 * was rolled back. It is never animated: it moves when a commit lands. Without a total there is no bar.
 */
export function ProgressBar({
  progress,
  status,
  restarts = [progress.resumedAt],
  className,
}: ProgressProps & { className?: string }): ReactNode {
  const { committed, failed, total, step } = progress;
  if (total === null) return null;
  const scale = Math.max(total, committed);
  const share = (items: number): string => `${scale === 0 ? 100 : (100 * Math.min(items, scale)) / scale}%`;
  const complete = status === "COMPLETED";
  return (
    <div
      role="progressbar"
      aria-label={`Items committed by ${step}`}
      aria-valuemin={0}
      aria-valuemax={scale}
      aria-valuenow={committed}
      aria-valuetext={`${formatCommitted(progress)} committed`}
      className={clsx("relative h-1.5 shrink-0 bg-rule forced-color-adjust-none", className)}
    >
      {failed > 0 && !complete && (
        <div className="hatched absolute h-full text-bad" style={{ width: share(committed + failed) }} />
      )}
      <div
        className={clsx("absolute h-full", isRunning(status) ? "bg-active" : complete ? "bg-control" : "bg-ink")}
        style={{ width: share(committed) }}
      />
      {[...new Set(restarts)]
        .filter((items) => items > 0 && items < committed)
        .map((items) => (
          <div
            key={items}
            title={`Resumed at ${formatCount(items)}`}
            className="-ml-px absolute h-full w-0.75 bg-page"
            style={{ left: share(items) }}
          />
        ))}
      {!complete && <div className="-top-0.75 -ml-px absolute h-3 w-0.5 bg-ink" style={{ left: share(committed) }} />}
    </div>
  );
}

export function Committed({ progress }: { progress: Progress }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      {formatCount(progress.committed)}
      <Muted>{formatOutOf(progress)}</Muted>
    </span>
  );
}

export function ProgressCell({ progress, status }: { progress: Progress | null; status: Status }): ReactNode {
  if (!progress) return <Absent />;
  return (
    <div className="flex items-center gap-2">
      <ProgressBar progress={progress} status={status} className="w-(--bar-width)" />
      <Committed progress={progress} />
    </div>
  );
}
