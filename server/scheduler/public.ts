export type { CalendarOptions } from "./calendar-options.ts";
export { nextFireTimes, type PreviewOptions } from "./preview.ts";
export { type AnyTask, defineTask, type Task, type TaskContext, type TransactionContext } from "./task.ts";
export type { MisfirePolicy } from "./time/misfire.ts";
export type { TimingOptions } from "./timing-options.ts";
export type { Slot, TriggerOptions } from "./trigger-options.ts";
