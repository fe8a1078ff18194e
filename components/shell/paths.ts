import type { Ref, TriggerKey } from "../../server/http/api-types.ts";
import { queryString } from "../api/client.ts";

const segment = encodeURIComponent;

/** Every URL of the console. */
export const paths = {
  overview: () => "/",
  login: (next?: string) => `/login${queryString({ next: next === "/" ? undefined : next })}`,
  jobs: () => "/jobs",
  job: (name: string) => `/jobs/${segment(name)}`,
  instance: (id: number) => `/instances/${id}`,
  executions: (filters?: { q?: string; job?: string; from?: string; to?: string }) =>
    `/executions${queryString(filters)}`,
  execution: (id: number, view?: { tab?: string | undefined; step?: string }) =>
    `/executions/${id}${queryString(view)}`,
  schedules: (filters?: { tab?: string; job?: string }) => `/schedules${queryString(filters)}`,
  trigger: ({ group, name }: TriggerKey) => `/schedules/${segment(group)}/${segment(name)}`,
  calendars: () => "/schedules/calendars",
  nodes: (node?: string | null) => `/nodes${queryString({ node })}`,
  audit: () => "/audit",
  settings: () => "/settings",
};

export function pathOf(ref: Ref): string {
  switch (ref.kind) {
    case "execution":
      return paths.execution(ref.id, { tab: ref.tab });
    case "instance":
      return paths.instance(ref.id);
    case "job":
      return paths.job(ref.name);
    case "trigger":
      return paths.trigger(ref);
    case "node":
      return paths.nodes(ref.id);
  }
}

/** Where to go after logging in. The value comes from the URL, so anything off this origin is dropped. */
export function pathAfterLogin(next: string | null, origin: string): string {
  const url = next && URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.href.startsWith(`${origin}/`) ? url.href : paths.overview();
}

export const SCREENS = [
  { name: "Overview", href: paths.overview(), key: "o" },
  { name: "Jobs", href: paths.jobs(), key: "j", needs: "batch" },
  { name: "Executions", href: paths.executions(), key: "e", needs: "batch" },
  { name: "Schedules", href: paths.schedules(), key: "s", needs: "scheduler" },
  { name: "Nodes", href: paths.nodes(), key: "n", needs: "scheduler" },
  { name: "Audit", href: paths.audit(), key: "a" },
  { name: "Settings", href: paths.settings(), key: "t" },
] as const;

export type ScreenName = (typeof SCREENS)[number]["name"];
