/** The console's and the alerts' options in `defineConfig`, as a user writes them. */
export type ConsoleOptions = Record<never, never>;

/** Their checks, spread into the config's strict object. */
export const consoleOptions = {};
