const MIN_LIFE_MS = 1000;
const MAX_LIFE_MS = 5000;
/** A result lives this many times as long as it took, so a slow one takes a bounded share of the database. */
const LIFE_PER_COST = 50;

/** Lets every console that polls the same summary share one reading of it. */
export class SharedResults<Result> {
  #results = new Map<string, Promise<Result>>();

  get(key: string, load: () => Promise<Result>): Promise<Result> {
    const results = this.#results;
    const known = results.get(key);
    if (known) return known;
    const started = performance.now();
    const result = load();
    results.set(key, result);
    const forget = (): boolean => results.delete(key);
    result.then(() => {
      const lifeMs = Math.min(MAX_LIFE_MS, Math.max(MIN_LIFE_MS, (performance.now() - started) * LIFE_PER_COST));
      setTimeout(forget, lifeMs).unref();
    }, forget);
    return result;
  }

  /** After an action, so that whoever took it sees its effect. */
  clear(): void {
    this.#results = new Map();
  }
}
