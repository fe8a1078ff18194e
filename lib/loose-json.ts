/** JSON for a person to read, of a value that need not be JSON. Undefined if it is circular, or itself undefined. */
export function looseJson(
  value: unknown,
  replace: (key: string, value: unknown) => unknown = (_key, inner) => inner,
): string | undefined {
  function replacer(this: Record<string, unknown>, key: string, inner: unknown): unknown {
    // An error's own `toJSON` has run by now, and an HTTP client's gives the whole request.
    const found = this[key] instanceof Error ? this[key] : inner;
    return typeof found === "bigint" ? `${found}` : replace(key, found);
  }
  try {
    return JSON.stringify(value, replacer);
  } catch {
    return undefined;
  }
}
