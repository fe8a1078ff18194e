import { z } from "zod";
import { causeChain, codeOf } from "./errors.ts";
import { durationMs } from "./options.ts";

/** An error class, a `code` such as the SQLSTATE "23505", a two-character SQLSTATE class, or a predicate. */
export type ErrorMatcher =
  string | (abstract new (...args: never[]) => unknown) | ((error: Error & { code?: string }) => boolean);

export interface RetryPolicy {
  /** Tried on the error and on each of its causes. Default: any error. */
  when?: readonly ErrorMatcher[];
  /** Further attempts after the first. Default 3. */
  limit?: number;
  /** The first wait, which doubles with each attempt. Default 100. */
  backoffMs?: number;
  /** Default 30,000. */
  maxBackoffMs?: number;
}

export const matchersOption = z.array(
  z.custom<ErrorMatcher>(
    (value) => typeof value === "string" || typeof value === "function",
    "expected an error class, a SQLSTATE string or a predicate",
  ),
);

export const retryOption = z.strictObject({
  when: matchersOption.optional(),
  limit: z.int().min(0).default(3),
  backoffMs: durationMs.default(100),
  maxBackoffMs: durationMs.default(30_000),
});

type RetrySettings = z.output<typeof retryOption>;

/** Zod's error classes are plain functions that define their own `instanceof`. */
function isClass(matcher: object): matcher is abstract new () => unknown {
  const { prototype } = matcher as { prototype?: unknown };
  return (
    matcher === Error ||
    prototype instanceof Error ||
    Object.hasOwn(matcher, Symbol.hasInstance) ||
    /^class\b/.test(String(matcher))
  );
}

function matchesOne(matcher: ErrorMatcher, error: unknown): boolean {
  if (typeof matcher === "string") {
    const code = codeOf(error);
    return code === matcher || (matcher.length === 2 && code?.length === 5 && code.startsWith(matcher));
  }
  if (isClass(matcher)) return error instanceof matcher;
  return error instanceof Error && Boolean((matcher as (error: Error) => unknown)(error));
}

export function matchesError(matchers: readonly ErrorMatcher[], error: unknown): boolean {
  return causeChain(error).some((link) => matchers.some((matcher) => matchesOne(matcher, link)));
}

/** How long to wait before the next attempt, or undefined if there is none. */
export function retryDelayMs(
  retry: RetrySettings | undefined,
  error: unknown,
  retriesSoFar: number,
): number | undefined {
  if (!retry || retriesSoFar >= retry.limit || (retry.when && !matchesError(retry.when, error))) return undefined;
  // Up to a quarter is added, so that work that collided once does not collide again.
  const delayMs = retry.backoffMs * 2 ** Math.min(retriesSoFar, 40) * (1 + Math.random() / 4);
  return Math.round(Math.min(delayMs, retry.maxBackoffMs));
}
