export interface AnyJob {
  name: string;
}
export function isJob(value: unknown): value is AnyJob {
  return typeof value === "object";
}
