export { createTestDatabase, type TestDatabase } from "./database.ts";
export { type RunJobOptions, runJob, runTask, type TaskOutcome } from "./run.ts";
