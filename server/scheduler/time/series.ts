/** A rising series of instants, in epoch milliseconds. */
export interface Series {
  /** The first one later than `instant`. */
  after(instant: number): number | undefined;
  /** How many lie in (after, until]. */
  count(after: number, until: number): number;
}

/** `first`, and every `stepMs` from there. */
export function evenSeries(first: number, stepMs: number): Series {
  const rank = (instant: number): number => Math.max(0, Math.floor((instant - first) / stepMs) + 1);
  return {
    after: (instant) => first + rank(instant) * stepMs,
    count: (after, until) => Math.max(0, rank(until) - rank(after)),
  };
}

/** For a series so sparse that counting may visit each instant. */
export function sparseSeries(next: Series["after"]): Series {
  return {
    after: next,
    count(after: number, until: number): number {
      let count = 0;
      for (let time = next(after); time !== undefined && time <= until; time = next(time)) count++;
      return count;
    },
  };
}

/** The part of `series` from `first` to `last`, both included. */
export function within(series: Series, first: number, last: number): Series {
  return {
    after(instant: number): number | undefined {
      const time = instant < last ? series.after(Math.max(instant, first - 1)) : undefined;
      return time !== undefined && time <= last ? time : undefined;
    },
    count: (after, until) => series.count(Math.max(after, first - 1), Math.min(until, last)),
  };
}

/** The last instant of a series in (after, until], by bisection. */
export function lastOf(series: Pick<Series, "after">, after: number, until: number): number | undefined {
  let last: number | undefined;
  for (let low = after, high = until; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    const time = series.after(middle);
    if (time === undefined || time > until) high = middle;
    else last = low = time;
  }
  return last;
}
