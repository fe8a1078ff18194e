import type { DatabaseSettings } from "../../db/connection.ts";
import type { Registration } from "./heartbeat.ts";

export interface HeartbeatSetup {
  settings: DatabaseSettings;
  registration: Registration;
}

export type ToHeartbeat =
  | { type: "watch"; key: number; executionId: number; holder: string; afterMs: number; message: string }
  | { type: "unwatch"; key: number }
  | { type: "drain" }
  | { type: "leave" };

export type FromHeartbeat =
  /** The node is registered under this id, and its first beat holds its presence lock. */
  | { type: "joined"; id: string }
  | { type: "unreachable"; reason: string }
  | { type: "connected"; connected: boolean; reason?: string }
  /** Its peers gave it up for dead. A `joined` with a new id follows. */
  | { type: "ended" }
  | { type: "draining" }
  | { type: "expired"; executionId: number; message: string }
  | { type: "log"; level: "info" | "warn" | "error"; fields: Record<string, unknown>; message: string };
