import { useDebounceValue } from "usehooks-ts";

const TYPING_PAUSE_MS = 150;

/** A form's JSON value, once typing has paused. */
export function useSettled<Value>(value: Value): Value {
  const [settled] = useDebounceValue(JSON.stringify(value), TYPING_PAUSE_MS);
  return JSON.parse(settled);
}
