import { integer, text, timestamp } from "drizzle-orm/pg-core";
import { own } from "./namespace.ts";

/** The migrations applied so far. Its presence is what marks the official tables beside it as Tidemark's own. */
export const migration = own.table("tidemark_migration", {
  version: integer("version").primaryKey(),
  name: text("name").notNull(),
  appliedAt: timestamp("applied_at", { withTimezone: true }).notNull().defaultNow(),
});
