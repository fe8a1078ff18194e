/** JSON for a person to read, of a value that need not be JSON. Undefined if it is circular, or itself undefined. */
export function looseJson(
  value: unknown,
  replace: (key: string, value: unknown) => unknown = (_key, inner) => inner,
): string | undefined {
  try {
    return JSON.stringify(value, (key, inner: unknown) =>
      typeof inner === "bigint" ? `${inner}` : replace(key, inner),
    );
  } catch {
    return undefined;
  }
}
