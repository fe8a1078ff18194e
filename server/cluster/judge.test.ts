import { expect, test } from "vitest";
import { Judge } from "./judge.ts";

const peer = (changes = {}) => ({ id: "b", beat: "7", beatIntervalMs: 500, present: true, ...changes });

/** The look, counted from the one that first saw this beat, at which the peer is dead. */
function deadAt(judge, sighting) {
  for (let look = 0; look < 200; look++) {
    const [verdict] = judge.look([sighting(look)]);
    if (verdict) return [look, verdict.cause];
  }
}

test("a peer is dead after 4 looks without its lock, or 14 with it", () => {
  expect(deadAt(new Judge(500), () => peer({ present: false }))).toEqual([4, "killed"]);
  expect(deadAt(new Judge(500), () => peer())).toEqual([14, "silent"]);
});

test("a peer that beats is never dead, and one that beats more slowly is given longer", () => {
  expect(deadAt(new Judge(500), (look) => peer({ beat: `${Math.floor(look / 3)}`, present: false }))).toBeUndefined();
  expect(deadAt(new Judge(500), () => peer({ beatIntervalMs: 2000 }))).toEqual([56, "silent"]);
});

test("after its own outage, a node judges nobody for 60 beats", () => {
  const judge = new Judge(500);
  judge.lostConnection();
  expect(deadAt(judge, () => peer({ present: false }))).toEqual([59, "killed"]);
});
