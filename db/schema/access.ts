// Who may use the console. Passwords, tokens, session cookies and login codes are stored only as hashes.
import { bigint, integer, text, timestamp } from "drizzle-orm/pg-core";
import { own } from "./namespace.ts";

type Role = "viewer" | "operator" | "admin";

const instant = { withTimezone: true } as const;

export const user = own.table("tidemark_user", {
  name: text("name").primaryKey(),
  role: text("role").$type<Role>().notNull(),
  passwordHash: text("password_hash").notNull(),
  createdAt: timestamp("created_at", instant).notNull().defaultNow(),
  lastLoginAt: timestamp("last_login_at", instant),
});

export const token = own.table("tidemark_token", {
  name: text("name").primaryKey(),
  role: text("role").$type<Role>().notNull(),
  hash: text("hash").notNull().unique(),
  createdBy: text("created_by").notNull(),
  createdAt: timestamp("created_at", instant).notNull().defaultNow(),
  expiresAt: timestamp("expires_at", instant),
  lastUsedAt: timestamp("last_used_at", instant),
});

export const session = own.table("tidemark_session", {
  id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  hash: text("hash").notNull().unique(),
  /** Null for a session that a one-time link opened, which is an admin's. */
  userName: text("user_name").references(() => user.name, { onDelete: "cascade" }),
  userAgent: text("user_agent"),
  createdAt: timestamp("created_at", instant).notNull().defaultNow(),
  lastSeenAt: timestamp("last_seen_at", instant).notNull().defaultNow(),
  expiresAt: timestamp("expires_at", instant).notNull(),
});

export const loginLink = own.table("tidemark_login_link", {
  hash: text("hash").primaryKey(),
  expiresAt: timestamp("expires_at", instant).notNull(),
});

/** Attempts under one name or from one address, counted here so that the limit holds across nodes. */
export const loginAttempt = own.table("tidemark_login_attempt", {
  key: text("key").primaryKey(),
  attempts: integer("attempts").notNull(),
  resetsAt: timestamp("resets_at", instant).notNull(),
});
