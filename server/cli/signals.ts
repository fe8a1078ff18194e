import { EXIT_CODES } from "./failure.ts";

/** npm passes on a Ctrl-C that the terminal has already sent to the whole group, so one press can arrive twice. */
const ECHO_MS = 250;

/**
 * Aborts at the first request to end. A second Ctrl-C exits at once, which is as safe as any crash.
 * Only a person insists that way: supervisors may repeat SIGTERM, and have SIGKILL for when they mean it.
 */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = Number.POSITIVE_INFINITY;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      if (name === "SIGINT" && performance.now() - firstAt > ECHO_MS) process.exit(EXIT_CODES.OTHER);
      firstAt = Math.min(firstAt, performance.now());
      controller.abort();
    });
  }
  return controller.signal;
}
