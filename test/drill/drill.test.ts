import { expect, test } from "vitest";
import { runDrill } from "./drill.ts";

test("a short drill loses nothing, doubles nothing and leaves nothing stuck", { timeout: 400_000 }, async () => {
  const { problems, takeovers, rounds, slots } = await runDrill({ faults: 16, seed: 1, heartbeatMs: 100 });
  expect(problems).toEqual([]);
  expect(Math.min(takeovers, rounds, slots)).toBeGreaterThan(0);
});
