/** The scheduler's options in `defineConfig`, as a user writes them. */
export type SchedulerOptions = Record<never, never>;

/** Their checks, spread into the config's strict object. */
export const schedulerOptions = {};
