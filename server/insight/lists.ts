/** `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number | null): number {
  return items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);
}

export function median(values: readonly number[]): number | null {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? null;
}

/** Of ISO times, which sort as text. */
export function latest(times: readonly (string | null)[]): string | null {
  return times.reduce<string | null>((last, time) => (time !== null && time > (last ?? "") ? time : last), null);
}
