import type { Contender, Sample } from "./suite.ts";

/** One engine's run of some work, in parts, so that it can be timed or have its statements counted. */
export interface Trial {
  items: number;
  prepare(): Promise<unknown>;
  /** Gives the seconds that the work took, and any further figures. */
  run(): Promise<{ seconds: number } & Sample>;
  /** Throws if the work was not all done. */
  check(): Promise<unknown>;
}

/** A trial's items a second. */
export function rate(unit: string, trial: Trial): Contender {
  return async () => {
    await trial.prepare();
    const { seconds, ...more } = await trial.run();
    await trial.check();
    return { [`${unit}/s`]: trial.items / seconds, ...more };
  };
}

/** Runs `warmUp` before the first run, so that the JIT has compiled what is timed. */
export function warmed(contender: Contender, warmUp = contender): Contender {
  let done: Promise<Sample> | undefined;
  return async () => {
    done ??= warmUp();
    await done;
    return contender();
  };
}

/**
 * Where the best setting depends on the work and the machine, tries each once and keeps the one with the highest rate.
 * The tries are also the warm-up, so list the likeliest winner last.
 */
export function fastestOf(...contenders: [Contender, ...Contender[]]): Contender {
  async function choose(): Promise<Contender> {
    const rates: number[] = [];
    for (const contender of contenders) rates.push(Object.values(await contender())[0] ?? 0);
    return contenders[rates.indexOf(Math.max(...rates))] ?? contenders[0];
  }
  let chosen: Contender | undefined;
  return async () => {
    chosen ??= await choose();
    return chosen();
  };
}

/** Makes `lanes` runs at once, for a contender that is nearly all waiting and has a database for each run. */
export function inLanes(lanes: number, contender: Contender): Contender {
  const ready: Sample[] = [];
  return async () => {
    if (ready.length === 0) ready.push(...(await Promise.all(Array.from({ length: lanes }, contender))));
    return ready.pop() ?? {};
  };
}
