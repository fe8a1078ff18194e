import type { FireCause } from "../../../db/schema/scheduler.ts";
import { EVENT_GROUP_PREFIX, MANUAL_GROUP, RETRY_GROUP, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import type { Json, JsonObject } from "../../../lib/json.ts";

/** What a fire needs besides its slot. */
export interface FireInput {
  /** For a task. */
  data?: Json | undefined;
  /** For a job: its parameters, or the mark that the config has them, and the zone for `day`. */
  params?: JsonObject | undefined;
  paramsInCode?: true | undefined;
  zone?: string | undefined;
}

/** The JSON in `qrtz_triggers.job_data` and in `tidemark_fired`. */
export interface Payload extends FireInput {
  /** The trigger that the fire is filed under, if not the row's own. */
  of?: TriggerKey | undefined;
  cause?: FireCause | undefined;
  /** The slot, if it is not the time at which the row is due. */
  scheduledAt?: number | undefined;
  /** The trigger that waits for this fire, if not the one that it is filed under. */
  holder?: TriggerKey | undefined;
  /** Attempts so far: all of them, those that threw, and those that a crash or a lost connection cut short. */
  attempts?: { all: number; failed: number; interrupted: number } | undefined;
}

export function parsePayload(stored: Buffer | string | null): Payload {
  if (stored === null || stored.length === 0) return {};
  try {
    const payload: unknown = JSON.parse(stored.toString());
    if (typeof payload === "object" && payload !== null) return payload;
  } catch {
    // Reported below, without the parser's quotation of the data.
  }
  throw new TidemarkError("failed", "TRIGGER_DAMAGED", "The trigger's job_data is not a JSON object.");
}

export function inputOf({ data, params, paramsInCode, zone }: Payload): FireInput {
  return { data, params, paramsInCode, zone };
}

export function isEventGroup(group: string): boolean {
  return group.startsWith(EVENT_GROUP_PREFIX);
}

/** Such a trigger has no schedule to read, and is deleted when it is claimed. */
export function isOneShotGroup(group: string): boolean {
  return isEventGroup(group) || group === RETRY_GROUP || group === MANUAL_GROUP;
}

export function causeOf(payload: Payload, group: string): FireCause {
  return payload.cause ?? (isEventGroup(group) ? "event" : "schedule");
}
