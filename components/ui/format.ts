const whole = new Intl.NumberFormat("en-US");
const rough = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return whole.format(count);
}

/** For a chart's axis: "1.2M". */
export function formatCompact(count: number): string {
  return compact.format(count);
}

export function formatRate(perSecond: number): string {
  return perSecond > 0 && perSecond < 1 ? `${rough.format(perSecond * 60)}/min` : `${rough.format(perSecond)}/s`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}
