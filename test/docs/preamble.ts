// What a sample in the docs may use without declaring it, besides the package's own functions.
import type * as library from "tidemark";

declare global {
  const z: typeof import("zod").z;
  const step: library.Steps;
  const importOrders: library.Job<{ day: string; note?: string }, { loaded: number }>;
  const expireOrder: library.Task<{ id: number }>;
  const params: { day: string };
  const sql: import("postgres").Sql;
  type KeyRange = library.KeyRange;

  // The application's own code.
  const healthUrl: string;
  function charge(invoice: object, options: { idempotencyKey: string; signal: AbortSignal }): Promise<{ id: string }>;
  function page(title: string, text: string, signal: AbortSignal): Promise<void>;
  function fetchCustomers(request: { page: number; signal: AbortSignal }): Promise<{ id: number }[]>;
}
