import { type ReactNode, useMemo } from "react";
import { Callout } from "../status/callout.tsx";
import { toMs } from "../time/format.ts";
import { Button } from "../ui/button.tsx";
import type { RequestError } from "./client.ts";
import type { Resource } from "./resource.ts";
import { SnapshotContext } from "./snapshot.ts";

export function Failure({
  error,
  retry,
  children,
}: {
  error: RequestError;
  retry?(): void;
  children?: ReactNode;
}): ReactNode {
  const { status, message, code, requestId } = error;
  const mayPass = status === 0 || status >= 429;
  return (
    <Callout tone="bad" role="alert" actions={retry && mayPass && <Button onClick={retry}>Retry</Button>}>
      <p>{message}</p>
      {children}
      {retry && status === 404 && code !== "UNKNOWN_SOURCE" && !/retention/i.test(message) && (
        <p>If it once existed, retention may have removed it.</p>
      )}
      {requestId && (
        <p className="font-mono text-label text-muted">
          {code} · request {requestId}
        </p>
      )}
    </Callout>
  );
}

function Skeleton({ rows }: { rows: number }): ReactNode {
  return (
    <div role="status" aria-busy className="delayed">
      <span className="sr-only">Loading</span>
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <div key={row} className="flex h-8 items-center border-b">
          <div className="h-2 bg-rule" style={{ width: `${30 + ((row * 17) % 40)}%` }} />
        </div>
      ))}
    </div>
  );
}

interface LoadedProps<Data> {
  from: Resource<Data>;
  /** The skeleton's height. */
  rows?: number;
  children(data: Data): ReactNode;
}

/** A panel's loading and error states. A lost connection keeps the old data, under the shell's one banner. */
export function Loaded<Data extends { now: string }>({ from, rows = 6, children }: LoadedProps<Data>): ReactNode {
  const { data, error, url, retry } = from;
  const now = data?.now;
  const snapshot = useMemo(() => ({ nowMs: now ? toMs(now) : 0, url }), [now, url]);
  if (!data || error?.status === 404) return error ? <Failure error={error} retry={retry} /> : <Skeleton rows={rows} />;
  return (
    <SnapshotContext value={snapshot}>
      {error && !error.unreachable && <Failure error={error} retry={retry} />}
      {children(data)}
    </SnapshotContext>
  );
}
