// The shapes that read models return. They are schemas so that the OpenAPI document is made from them.
// A fact that a source does not record is null, never a guess.
import { z } from "zod";
import type { Json, JsonObject } from "../../../lib/json.ts";

/** ISO 8601 in UTC, on the database's clock. A Java time whose zone is not known comes as stored, with no `Z`. */
export const Time = z.iso.datetime({ local: true });
export const JsonValue = z.unknown() as z.ZodType<Json, Json>;
export const JsonRecord = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject, JsonObject>;

export const Refusal = z.object({ code: z.string(), message: z.string() }).meta({ id: "Refusal" });
export type Refusal = z.infer<typeof Refusal>;

/** Whether the caller may take an action now, and if not, why. */
export const Availability = z
  .discriminatedUnion("allowed", [
    z.object({ allowed: z.literal(true) }),
    z.object({ allowed: z.literal(false), ...Refusal.shape }),
  ])
  .meta({ id: "Availability" });
export type Availability = z.infer<typeof Availability>;

/** A `capped` count is a lower bound, and reads "10,000+". */
export const Count = z.object({ count: z.int(), capped: z.boolean() }).meta({ id: "Count" });
export type Count = z.infer<typeof Count>;

export const TriggerKey = z.object({ group: z.string(), name: z.string() }).meta({ id: "TriggerKey" });
export type TriggerKey = z.infer<typeof TriggerKey>;

/** Something that has a page. */
export const Ref = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("execution"), id: z.int(), tab: z.enum(["skips", "checkpoint", "logs"]).optional() }),
    z.object({ kind: z.literal("instance"), id: z.int() }),
    z.object({ kind: z.literal("job"), name: z.string() }),
    z.object({ kind: z.literal("trigger"), ...TriggerKey.shape }),
    z.object({ kind: z.literal("node"), id: z.string().nullable().describe("Null for the list of nodes") }),
  ])
  .meta({ id: "Ref" });
export type Ref = z.infer<typeof Ref>;

export const ErrorView = z
  .object({
    name: z.string(),
    message: z.string(),
    code: z.string().optional(),
    at: z.string().optional().describe("Where in the job it happened"),
    stack: z.string().optional(),
    get cause(): z.ZodOptional<typeof ErrorView> {
      return ErrorView.optional();
    },
  })
  .meta({ id: "StoredError" });
export type ErrorView = z.infer<typeof ErrorView>;

export const DIAGNOSIS_CODES = [
  "blocked",
  "stalled",
  "node-silent",
  "node-dead",
  "takeover-blocked",
  "stuck-stopping",
  "no-output",
  "unclaimed",
  "unknown-outcome",
  "waiting-for-operator",
  "key-conflict",
  "starts-over",
  "no-file",
  "failed",
  "completed-with-skips",
  "trigger-paused",
  "trigger-blocked",
  "trigger-orphaned",
  "trigger-error",
  "trigger-overdue",
  "trigger-no-next-fire",
  "no-scheduler",
  "no-success",
  "fire-failed",
  "slot-missed",
  "locks-missing",
] as const;

/** A sentence, its evidence and one next step. */
export const Diagnosis = z
  .object({
    code: z.enum(DIAGNOSIS_CODES),
    tone: z.enum(["info", "warn", "bad"]).describe("`info` explains; the others need someone"),
    summary: z.string(),
    since: Time.nullable(),
    evidence: z.array(z.object({ label: z.string(), value: z.string() })),
    next: z.object({
      text: z.string(),
      action: z
        .enum(["stop", "recover", "restart", "resume", "reset"])
        .nullable()
        .describe("An action on the diagnosed object"),
      link: Ref.nullable(),
    }),
  })
  .meta({ id: "Diagnosis" });
export type Diagnosis = z.infer<typeof Diagnosis>;

export interface Page<Item> {
  items: Item[];
  /** Pass it as `cursor` for the next page; null on the last. */
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}
