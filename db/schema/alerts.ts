import { sql } from "drizzle-orm";
import { bigint, index, integer, json, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { JsonObject } from "../../lib/json.ts";
import { own } from "./namespace.ts";

const instant = { withTimezone: true } as const;

/** What has been alerted. Every node gives an incident the same key, so only the first to notice it alerts. */
export const incident = own.table(
  "tidemark_incident",
  {
    key: text("key").primaryKey(),
    /** What goes wrong, and with what. While one is open, further trouble on its topic is part of it. */
    topic: text("topic").notNull(),
    alert: json("alert").$type<JsonObject>().notNull(),
    openedAt: timestamp("opened_at", instant).notNull().defaultNow(),
    closedAt: timestamp("closed_at", instant),
  },
  (t) => [uniqueIndex("tidemark_incident_open").on(t.topic).where(sql`closed_at is null`)],
);

/** One alert for one channel, kept until that channel has taken it. */
export const delivery = own.table(
  "tidemark_alert",
  {
    id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    channel: text("channel").notNull(),
    incident: text("incident").notNull(),
    alert: json("alert").$type<JsonObject>().notNull(),
    createdAt: timestamp("created_at", instant).notNull().defaultNow(),
    attempts: integer("attempts").notNull().default(0),
    /** Moved ahead when a node claims it, so that another tries if that node dies. */
    dueAt: timestamp("due_at", instant).notNull().defaultNow(),
    deliveredAt: timestamp("delivered_at", instant),
    lastError: text("last_error"),
  },
  (t) => [
    index("tidemark_alert_pending").on(t.channel, t.id).where(sql`delivered_at is null`),
    index("tidemark_alert_pending_by_incident").on(t.incident).where(sql`delivered_at is null`),
  ],
);
