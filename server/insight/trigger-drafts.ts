// A trigger's definition while an operator is still writing it.
import { DEFAULT_GROUP } from "../../db/schema/scheduler-names.ts";
import { isTidemarkError } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { MASK } from "../../lib/stored-error.ts";
import { findCalendar } from "../scheduler/calendar-options.ts";
import { describeMisfire, describeSchedule } from "../scheduler/describe.ts";
import { slotAfter } from "../scheduler/time/timeline.ts";
import { scheduleOf } from "../scheduler/timing-options.ts";
import { runtimeTriggerOptions } from "../scheduler/trigger-options.ts";
import { databaseTime, type Reader, type Source } from "./source.ts";
import { findTrigger } from "./trigger-facts.ts";
import { loadTriggerInput } from "./triggers.ts";
import { annotatedFires } from "./upcoming.ts";
import type { TriggerDefinition, TriggerPreview } from "./views/scheduler.ts";

/** The console never sees a secret, so it sends the mask back for one that is to stay as it is. */
export async function withStoredSecrets(source: Source, draft: TriggerDefinition): Promise<TriggerDefinition> {
  if (!draft.params || !Object.values(draft.params).includes(MASK)) return draft;
  const { params = {}, job } = await loadStored(source, draft);
  // Under another job the same name may not be secret, and would then be shown.
  const kept = Object.entries(draft.params).map(([name, value]) => [
    name,
    value === MASK ? (job === draft.job ? params[name] : undefined) : value,
  ]);
  return { ...draft, params: Object.fromEntries(kept) };
}

async function loadStored(
  source: Source,
  { group = DEFAULT_GROUP, name }: TriggerDefinition,
): Promise<{ params?: JsonObject; job: string | undefined }> {
  const [{ definition }, { params }] = await Promise.all([
    findTrigger(source, { group, name }, 0),
    loadTriggerInput(source, { group, name }),
  ]);
  return { params, job: definition.job };
}

function faulty(errors: TriggerPreview["errors"]): TriggerPreview {
  return { errors, words: null, misfireWords: null, upcoming: [] };
}

export async function checkTrigger({ source, config }: Reader, draft: TriggerDefinition): Promise<TriggerPreview> {
  const parsed = runtimeTriggerOptions.safeParse(draft);
  if (!parsed.success)
    return faulty(parsed.error.issues.map(({ path, message }) => ({ field: path.join(".") || null, message })));
  const trigger = parsed.data;
  const now = Date.parse(await databaseTime(source));
  try {
    const calendar =
      trigger.calendar === undefined ? [] : findCalendar(config.calendars, trigger.calendar, "The trigger");
    const timing = { schedule: scheduleOf(trigger, now), calendar, zone: trigger.zone };
    const upcoming = annotatedFires({ ...timing, next: slotAfter(timing, now), timesTriggered: 0 }, now);
    return { errors: [], words: describeSchedule(trigger), misfireWords: describeMisfire(trigger.misfire), upcoming };
  } catch (error) {
    if (!isTidemarkError(error)) throw error;
    return faulty([{ field: "calendar", message: error.message }]);
  }
}
