import { keepPreviousData, MutationCache, QueryCache, QueryClient, useQuery } from "@tanstack/react-query";
import { paths } from "../shell/paths.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { type InputOf, type RequestError, type ResponseOf, type Route, request, urlOf } from "./client.ts";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: RequestError;
  }
}

export const RUNNING_REFRESH_MS = 1000;
export const LIST_REFRESH_MS = 3000;
const ANSWER_TIMEOUT_MS = 10_000;

function logInIfNeeded(error: RequestError): void {
  const { pathname, search } = window.location;
  if (error.code === "UNAUTHENTICATED" && pathname !== paths.login())
    window.location.replace(paths.login(pathname + search));
}

export function createQueryClient(): QueryClient {
  // A browser that is offline still reaches a server on loopback, so requests never wait for the network.
  const always = { networkMode: "always", retry: false } as const;
  return new QueryClient({
    queryCache: new QueryCache({ onError: logInIfNeeded }),
    mutationCache: new MutationCache({ onError: logInIfNeeded }),
    defaultOptions: { queries: always, mutations: always },
  });
}

export interface Resource<Data> {
  /** The last answer. It stays while the next one loads, and when a refresh fails. */
  data: Data | undefined;
  /** What that answer was for. */
  url: string;
  /** Whether `data` answers an earlier input. */
  outdated: boolean;
  error: RequestError | null;
  retry(): void;
}

interface ResourceOptions<Data> {
  /** False for what changes only by this console's own actions. Refreshing stops while paused or hidden. */
  everyMs?: number | false | ((data: Data) => number);
  enabled?: boolean;
  /** How many more times to ask an unreachable server before reporting it. */
  retries?: number;
}

/** Reads a route, which may be a preview that takes a body, and keeps it fresh. */
export function useResource<R extends Route>(
  route: R,
  input: InputOf<R>,
  { everyMs = LIST_REFRESH_MS, enabled = true, retries = 0 }: ResourceOptions<ResponseOf<R>> = {},
): Resource<ResponseOf<R>> {
  const { live } = usePreferences();
  const url = urlOf(route, input);
  const refreshing = live && everyMs !== false;
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: [url, input.body],
    queryFn: async () => ({ url, body: await request(route, input, AbortSignal.timeout(ANSWER_TIMEOUT_MS)) }),
    enabled,
    placeholderData: keepPreviousData,
    retry: (failures, failure) => failures < retries && failure.unreachable !== undefined,
    retryDelay: RUNNING_REFRESH_MS,
    refetchOnWindowFocus: refreshing,
    refetchInterval({ state }) {
      if (!refreshing) return false;
      // Asking again would get the same answer.
      if (state.error && state.error.status >= 400 && state.error.status < 500) return false;
      return typeof everyMs === "function" ? (state.data ? everyMs(state.data.body) : LIST_REFRESH_MS) : everyMs;
    },
  });
  return { data: data?.body, url: data?.url ?? url, outdated: isPlaceholderData, error, retry: () => void refetch() };
}
