/** The largest blob that is decoded. */
export const MAX_BYTES = 4 * 2 ** 20;
/** The deepest nesting of values. */
const MAX_DEPTH = 200;

const VALUE_COST = 16;
const MAX_EXPANSION = 100;

/** Why a blob cannot be shown. The message never quotes the blob. */
export class Unreadable extends Error {}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new Unreadable(`its values are nested more than ${MAX_DEPTH} deep`);
}

/**
 * Bounds what one pass builds from a blob, in characters. Back references let a few hundred bytes describe
 * billions of values, so the blob's size alone bounds nothing.
 */
export class Budget {
  #left: number;

  constructor(blobBytes: number) {
    this.#left = Math.min(2 ** 20 + MAX_EXPANSION * blobBytes, 4 * MAX_BYTES);
  }

  /** Pays for `values` values that hold `characters` of text in all. */
  spend(values: number, characters = 0): void {
    this.#left -= values * VALUE_COST + characters;
    if (this.#left < 0) throw new Unreadable("it expands to more values than can be shown");
  }
}
