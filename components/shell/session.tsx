import { createContext, type ReactNode, use, useMemo } from "react";
import type { Me } from "../../server/http/api-types.ts";
import { useResource } from "../api/resource.ts";

export interface Session {
  /** Undefined until the first answer. */
  me: Me | undefined;
  problems: { count: number; tone: "warn" | "bad" };
  /** Set after three refreshes in a row have gone unanswered. */
  stale: { unreachable: "server" | "database"; since: string | undefined } | undefined;
}

const NO_SESSION: Session = { me: undefined, problems: { count: 0, tone: "warn" }, stale: undefined };
const SessionContext = createContext(NO_SESSION);
const ME_REFRESH_MS = 30_000;

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const me = useResource("GET /me", {}, { everyMs: ME_REFRESH_MS, retries: 2 }).data;
  const { data, error } = useResource("GET /problems", {}, { retries: 2 });
  const count = data?.items.length ?? 0;
  const tone = data?.items.some(({ diagnosis }) => diagnosis.tone === "bad") ? "bad" : "warn";
  const unreachable = error?.unreachable;
  const since = unreachable && data?.now;
  const session = useMemo<Session>(
    () => ({ me, problems: { count, tone }, stale: unreachable && { unreachable, since } }),
    [me, count, tone, unreachable, since],
  );
  return <SessionContext value={session}>{children}</SessionContext>;
}

export function useSession(): Session {
  return use(SessionContext);
}
