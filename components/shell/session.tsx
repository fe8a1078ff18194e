import { createContext, type ReactNode, use, useMemo } from "react";
import type { Me, SourceView } from "../../server/http/api-types.ts";
import { useResource } from "../api/resource.ts";
import { SCREENS } from "./paths.ts";
import { usePreferences } from "./preferences.tsx";
import { useSourceName } from "./source.ts";

interface Session {
  /** Undefined until the first answer. */
  me: Me | undefined;
  sources: SourceView[];
  /** The one on show. */
  source: SourceView | undefined;
  problems: { count: number; tone: "warn" | "bad" };
  /** Set after three refreshes in a row have gone unanswered. */
  stale: { unreachable: "server" | "database"; since: string | undefined } | undefined;
}

const NO_SESSION: Session = {
  me: undefined,
  sources: [],
  source: undefined,
  problems: { count: 0, tone: "warn" },
  stale: undefined,
};
const SessionContext = createContext(NO_SESSION);
const SLOW_REFRESH_MS = 30_000;

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const me = useResource("GET /me", {}, { everyMs: SLOW_REFRESH_MS, retries: 2 }).data;
  const { data, error } = useResource("GET /problems", {}, { retries: 2 });
  const sources =
    useResource("GET /sources", {}, { everyMs: SLOW_REFRESH_MS, retries: 2 }).data?.items ?? NO_SESSION.sources;
  const wanted = useSourceName();
  const source = wanted ? sources.find(({ name }) => name === wanted) : sources[0];
  const count = data?.items.length ?? 0;
  const tone = data?.items.some(({ diagnosis }) => diagnosis.tone === "bad") ? "bad" : "warn";
  const unreachable = error?.unreachable;
  const since = unreachable && data?.now;
  const session = useMemo<Session>(
    () => ({ me, sources, source, problems: { count, tone }, stale: unreachable && { unreachable, since } }),
    [me, sources, source, count, tone, unreachable, since],
  );
  return <SessionContext value={session}>{children}</SessionContext>;
}

export function useSession(): Session {
  return use(SessionContext);
}

/** What the source on show has. Until that is known, it is taken to be Tidemark's own. */
export function useSource(): Record<"attached" | "batch" | "scheduler" | "zoneless", boolean> {
  const { attached = false, batch = true, scheduler = true, zone } = useSession().source ?? {};
  return { attached, batch, scheduler, zoneless: attached && batch && zone === null };
}

/** The zone for ranges of executions. Times whose zone is not known travel as if they were UTC. */
export function useBatchZone(): string {
  const { zone } = usePreferences();
  return useSource().zoneless ? "UTC" : zone;
}

export function useScreens(): (typeof SCREENS)[number][] {
  const source = useSource();
  return SCREENS.filter((screen) => !("needs" in screen) || source[screen.needs]);
}
