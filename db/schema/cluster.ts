import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, jsonb, text, timestamp } from "drizzle-orm/pg-core";
import { own } from "./namespace.ts";

const instant = { withTimezone: true } as const;

/** `worker`: `tidemark start`. `console`: the same with `--no-worker`. `command`: `tidemark run`. */
export type NodeRole = "worker" | "console" | "command";

/** What a node can run. */
export interface NodeDefinitions {
  /** Job names and their versions. */
  jobs: Record<string, string>;
  tasks: string[];
  /** Triggers declared in its config, as `<group>/<name>`. */
  triggers: string[];
}

export interface NodeSlots {
  jobs: number;
  partitions: number;
  tasks: number;
}

/** One row per process start. A process that was given up for dead comes back under a new id. */
export const node = own.table(
  "tidemark_node",
  {
    id: text("id").primaryKey(),
    host: text("host").notNull(),
    pid: integer("pid").notNull(),
    role: text("role").$type<NodeRole>().notNull(),
    version: text("version").notNull(),
    defines: jsonb("defines").$type<NodeDefinitions>().notNull(),
    slots: jsonb("slots").$type<NodeSlots>().notNull(),
    startedAt: timestamp("started_at", instant).notNull().defaultNow(),
    /** Peers judge a node by whether this counter moves. `beatAt` is for display. */
    beat: bigint("beat", { mode: "number" }).notNull().default(0),
    beatAt: timestamp("beat_at", instant).notNull().defaultNow(),
    beatIntervalMs: integer("beat_interval_ms").notNull(),
    /** The node's clock minus the database's. */
    clockSkewMs: bigint("clock_skew_ms", { mode: "number" }).notNull().default(0),
    /** It takes no new work and hands over what it has. */
    draining: boolean("draining").notNull().default(false),
    /** Once set, the node commits nothing more. */
    endedAt: timestamp("ended_at", instant),
    /** `left`: it shut down. `killed`: its connection closed. `silent`: frozen or cut off. */
    endCause: text("end_cause").$type<"left" | "killed" | "silent">(),
    /** When its sessions had ended and its work was taken over. */
    settledAt: timestamp("settled_at", instant),
    /** Why the takeover cannot finish, such as a backend that we have no right to end. */
    takeoverProblem: text("takeover_problem"),
  },
  (t) => [
    index("tidemark_node_unsettled").on(t.id).where(sql`settled_at is null`),
    index("tidemark_node_by_end").on(t.endedAt),
  ],
);
