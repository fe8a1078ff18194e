import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";

/** The tab in the URL; the first is the default. A cursor belongs to one tab's list, so it goes with the tab. */
export function useTab<Value extends string>(values: readonly [Value, ...Value[]]): [Value, (value: Value) => void] {
  const [{ tab }, set] = useQueryStates({ tab: parseAsStringLiteral(values), cursor: parseAsString });
  return [tab ?? values[0], (value) => void set({ tab: value === values[0] ? null : value, cursor: null })];
}
