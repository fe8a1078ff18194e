import type { TransactionSql } from "postgres";
import type { Database } from "../../db/database.ts";
import type { Member } from "../../db/fence.ts";
import type { Store } from "../../db/store.ts";
import type { Logger } from "../../lib/logger.ts";
import type { SchedulerConfig } from "./config.ts";

export interface LaunchRequest {
  jobName: string;
  /** Undefined if the trigger has none, and `scheduledAt` then joins the identity. */
  params: unknown;
  scheduledAt: Date;
  startedBy: string;
}

/** Queues an execution in the claim's transaction. It throws a TidemarkError to refuse. */
export type JobLauncher = (store: Store<TransactionSql>, request: LaunchRequest) => Promise<{ executionId: number }>;

/** What a scheduler works with. */
export interface SchedulerNode {
  database: Database;
  member: Member;
  config: SchedulerConfig;
  /** Task fires that may run at once. */
  slots: number;
  launcher: JobLauncher;
  logger: Logger;
}
