import clsx from "clsx";
import type { ReactNode } from "react";
import type { JobDetail, Step } from "../../server/http/api-types.ts";
import { paths } from "../shell/paths.ts";
import { Glyph, signOf } from "../status/status.tsx";
import { TONE_FILL } from "../status/tone.ts";
import { formatDuration } from "../time/format.ts";
import { formatCount, plural } from "../ui/format.ts";
import { Hint } from "../ui/hint.tsx";
import { Scroller } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";

type Instance = JobDetail["grid"][number];

const SLOTS = 25;

function policyWords(kind: Step["kind"], policy: Step["policy"]): string {
  const { size, skipLimit, retryLimit } = policy ?? {};
  const parts = [
    size ? `chunks of ${formatCount(size)}` : kind,
    skipLimit && `skips up to ${formatCount(skipLimit)}`,
    retryLimit && `retries up to ${retryLimit}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function nameOf({ label, instanceId }: Instance): string {
  return label || `instance ${instanceId}`;
}

function InstanceBar({ instance, longestMs }: { instance: Instance; longestMs: number }): ReactNode {
  const { instanceId, status, attempts, durationMs } = instance;
  const words = `${nameOf(instance)}: ${status}, ${formatDuration(durationMs ?? 0)}, ${plural(attempts, "attempt")}`;
  return (
    <Hint text={words}>
      <Link
        href={paths.instance(instanceId)}
        aria-label={words}
        className="-outline-offset-2 flex h-14 items-end justify-center hover:bg-raised"
      >
        <span
          className={clsx("min-h-0.75 w-2.5 bg-current", TONE_FILL[signOf(instance).tone])}
          style={{ height: `${(85 * (durationMs ?? 0)) / longestMs}%` }}
        />
      </Link>
    </Hint>
  );
}

function Cell({
  instance,
  step,
  cell,
}: {
  instance: Instance;
  step: string;
  cell: Instance["cells"][number] | undefined;
}): ReactNode {
  if (!cell) return <span className="sr-only">not run</span>;
  const { executionId, status, starts, durationMs, skipped } = cell;
  const sign = signOf(cell);
  const details = [
    status,
    durationMs !== null && formatDuration(durationMs),
    skipped > 0 && `${formatCount(skipped)} skipped`,
    starts > 1 && `started ${starts} times`,
  ];
  const words = `${step}, ${nameOf(instance)}: ${details.filter(Boolean).join(", ")}`;
  return (
    <Hint text={words}>
      <Link
        href={paths.execution(executionId, { step })}
        aria-label={words}
        className={clsx(
          "-outline-offset-2 relative flex h-8 items-center justify-center max-md:h-11 hover:bg-rule/60",
          sign.tone === "bad" && "bg-bad/15",
          sign.tone === "warn" && "bg-warn/15",
        )}
      >
        <Glyph sign={sign} />
        {starts > 1 && (
          <span aria-hidden className="absolute top-0.5 right-0.5 font-semibold text-[0.625rem] leading-none">
            {starts}
          </span>
        )}
      </Link>
    </Hint>
  );
}

function scrollToNewest(table: HTMLTableElement | null): void {
  table?.parentElement?.scrollTo({ left: table.offsetWidth });
}

/** Steps down, instances across with the newest on the right. */
export function StepGrid({ job: { steps, grid: newestFirst } }: { job: JobDetail }): ReactNode {
  const grid = newestFirst.toReversed();
  const longestMs = Math.max(1, ...grid.map(({ durationMs }) => durationMs ?? 0));
  const unused = SLOTS - grid.length;
  return (
    <Scroller label="Steps by instance">
      <table ref={scrollToNewest} className="lg:w-full lg:table-fixed">
        <thead>
          <tr className="border-b">
            <th
              scope="col"
              className="sticky left-0 z-10 bg-page pb-1 text-left align-bottom font-normal text-label text-muted lg:w-1/4"
            >
              <span aria-hidden className="absolute top-1.5 right-2 max-lg:hidden">
                bars: up to {formatDuration(longestMs)}
              </span>
              Step
            </th>
            {grid.map((instance) => (
              <th key={instance.instanceId} scope="col" className="p-0 max-lg:min-w-11">
                <InstanceBar instance={instance} longestMs={longestMs} />
              </th>
            ))}
            {unused > 0 && <td colSpan={unused} className="max-lg:hidden" />}
          </tr>
        </thead>
        <tbody>
          {steps.map(({ name, kind, policy }, index) => (
            <tr key={name} className="border-b">
              <th
                scope="row"
                title={`${name}: ${policyWords(kind, policy)}`}
                className="sticky left-0 z-10 truncate bg-page pr-2 text-left font-normal max-lg:max-w-32"
              >
                {name} <span className="text-label text-muted max-lg:hidden">{policyWords(kind, policy)}</span>
              </th>
              {grid.map((instance) => (
                <td key={instance.instanceId} className="border-x p-0">
                  <Cell instance={instance} step={name} cell={instance.cells[index]} />
                </td>
              ))}
              {unused > 0 && <td colSpan={unused} className="max-lg:hidden" />}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
