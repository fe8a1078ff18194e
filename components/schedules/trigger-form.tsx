import { type ReactNode, useId, useState } from "react";
import type { TriggerDefinition, TriggerDetail } from "../../server/http/api-types.ts";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { keyOf } from "../actions/trigger-actions.tsx";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { zoneNames } from "../shell/display-controls.tsx";
import { paths } from "../shell/paths.ts";
import { useNavigation } from "../shell/source.ts";
import { Callout } from "../status/callout.tsx";
import { CheckField, FieldRow, SelectField, TextField } from "../ui/field.tsx";
import { triggerName } from "../ui/links.tsx";
import { useSettled } from "../ui/settled.ts";
import { type Draft, definitionOf, draftOf, KINDS, type Kind, UNITS, WEEKDAYS } from "./trigger-draft.ts";
import { UpcomingFires } from "./upcoming.tsx";

const MISFIRES = ["once", "skip", "catch-up", "smart"];
const OVERLAPS = [
  { value: "wait", label: "Wait for the previous run" },
  { value: "skip", label: "Skip the slot" },
  { value: "allow", label: "Run alongside" },
] as const;

/** The options whose errors stand beside a field. */
const SHOWN = new Set([
  "name",
  "group",
  "job",
  "task",
  ...Object.keys(KINDS),
  "zone",
  "misfire",
  "calendar",
  "params",
  "data",
]);

interface FieldsProps {
  draft: Draft;
  change(changes: Partial<Draft>): void;
  errorOf(...options: string[]): string | undefined;
}

function TimingFields({ draft, change, errorOf }: FieldsProps): ReactNode {
  const { kind, days } = draft;
  const error = errorOf(kind);
  if (kind === "cron") {
    return (
      <TextField
        mono
        label="Cron expression"
        placeholder="30 2 * * *"
        help="Five fields are Unix cron; six or seven are Quartz cron."
        error={error}
        value={draft.cron}
        onChange={(cron) => change({ cron })}
      />
    );
  }
  if (kind === "at")
    return (
      <TextField
        mono
        label="Time"
        placeholder="2030-01-31T02:00"
        help="Without an offset, it is in the trigger's zone."
        error={error}
        value={draft.at}
        onChange={(at) => change({ at })}
      />
    );
  return (
    <>
      <FieldRow>
        <TextField
          label="Every"
          type="number"
          min={1}
          error={error}
          value={draft.every}
          onChange={(every) => change({ every })}
        />
        <SelectField label="Unit" options={UNITS[kind]} value={draft.unit} onChange={(unit) => change({ unit })} />
        {kind === "daily" && (
          <>
            <TextField label="From" type="time" step={1} value={draft.from} onChange={(from) => change({ from })} />
            <TextField label="To" type="time" step={1} value={draft.to} onChange={(to) => change({ to })} />
          </>
        )}
      </FieldRow>
      {kind === "daily" && (
        <fieldset aria-label="Days" className="flex flex-wrap gap-x-4">
          {WEEKDAYS.map((day) => (
            <CheckField
              key={day}
              checked={days.includes(day)}
              onChange={(on) => change({ days: on ? [...days, day] : days.filter((other) => other !== day) })}
            >
              {day}
            </CheckField>
          ))}
        </fieldset>
      )}
    </>
  );
}

function TargetField({ draft, change, errorOf }: FieldsProps): ReactNode {
  const jobs = useResource("GET /jobs", {}, { everyMs: false }).data?.items.filter(({ defined }) => defined) ?? [];
  const tasks = useResource("GET /scheduler", {}, { everyMs: false }).data?.tasks ?? [];
  const targets = new Set([
    draft.target,
    ...jobs.map(({ name }) => `job:${name}`),
    ...tasks.map(({ name }) => `task:${name}`),
  ]);
  const options = [...targets]
    .sort()
    .map((value) => ({ value, label: value.replace(/^job:/, "").replace(/^task:(.*)/, "$1 (task)") }));
  return (
    <SelectField
      label="Job or task"
      options={options}
      error={errorOf("job", "task")}
      value={draft.target}
      onChange={(target) => change({ target })}
    />
  );
}

function PolicyFields({
  draft,
  change,
  errorOf,
  misfireWords,
}: FieldsProps & { misfireWords: string | undefined }): ReactNode {
  const calendars = useResource("GET /calendars", {}, { everyMs: false }).data?.items ?? [];
  return (
    <FieldRow>
      <SelectField
        label="On a misfire"
        options={[...new Set([...MISFIRES, draft.misfire])]}
        help={misfireWords}
        error={errorOf("misfire")}
        value={draft.misfire}
        onChange={(misfire) => change({ misfire })}
      />
      <SelectField
        label="On an overlap"
        options={OVERLAPS}
        value={draft.overlap}
        onChange={(overlap) => change({ overlap })}
      />
      <SelectField
        label="Calendar"
        options={[{ value: "", label: "None" }, ...calendars.map(({ name }) => name)]}
        error={errorOf("calendar")}
        value={draft.calendar}
        onChange={(calendar) => change({ calendar })}
      />
    </FieldRow>
  );
}

function tryDefinition(draft: Draft, base: TriggerDefinition): TriggerDefinition | null {
  try {
    return definitionOf(draft, base);
  } catch {
    return null;
  }
}

/** Edits `existing`, or creates a trigger, for `job` if that is given. */
export function TriggerForm({ existing, job }: { existing?: TriggerDetail; job?: string }): ReactNode {
  const router = useNavigation();
  const zoneList = useId();
  const base = existing?.definition ?? { name: "", job };
  const [draft, setDraft] = useState(() => draftOf(base));
  const trigger = tryDefinition(draft, base);
  const asked = useSettled(trigger);
  const { kind } = draft;
  const filledIn =
    draft.name !== "" && draft.target !== "" && (kind === "cron" || kind === "at" ? draft[kind] !== "" : true);
  const preview = useResource(
    "POST /triggers/preview",
    { body: { trigger: asked ?? base } },
    { enabled: filledIn && asked !== null, everyMs: false },
  );
  const errors = (filledIn && preview.data?.errors) || [];
  const optionOf = (field: string | null): string => field?.split(".")[0] ?? "";
  const fields: FieldsProps = {
    draft,
    change: (changes) => setDraft({ ...draft, ...changes }),
    errorOf: (...options) => errors.find(({ field }) => options.includes(optionOf(field)))?.message,
  };
  const { change, errorOf } = fields;
  const isTask = draft.target.startsWith("task:");

  async function save(action: object): Promise<void> {
    const body = { ...action, trigger: trigger ?? base };
    if (existing) await request("PUT /triggers/{group}/{name}", { params: keyOf(existing), body });
    else await request("POST /triggers", { body });
  }

  return (
    <ActionDialog
      wide
      title={existing ? `Edit trigger ${triggerName(existing)}` : "Create a trigger"}
      confirm={existing ? "Save trigger" : "Create trigger"}
      ready={filledIn && trigger !== null && errors.length === 0}
      send={save}
      notice={`${existing ? "Saved" : "Created"} trigger ${triggerName(draft)}.`}
      onDone={() => existing || router.push(paths.trigger(draft))}
    >
      <FieldRow>
        <TextField
          label="Name"
          readOnly={existing !== undefined}
          error={errorOf("name")}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        <TextField
          label="Group"
          readOnly={existing !== undefined}
          error={errorOf("group")}
          value={draft.group}
          onChange={(group) => change({ group })}
        />
        <TargetField {...fields} />
      </FieldRow>
      <FieldRow>
        <SelectField
          label="Schedule"
          options={Object.entries(KINDS).map(([value, label]) => ({ value: value as Kind, label }))}
          value={kind}
          onChange={(next) => change({ kind: next, unit: UNITS[next].includes(draft.unit) ? draft.unit : "hour" })}
        />
        <TextField
          label="Time zone"
          list={zoneList}
          error={errorOf("zone")}
          value={draft.zone}
          onChange={(zone) => change({ zone })}
        />
      </FieldRow>
      <datalist id={zoneList}>
        {zoneNames().map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <TimingFields {...fields} />
      <TextField
        mono
        label={isTask ? "Data (JSON)" : "Parameters (JSON)"}
        placeholder={isTask ? undefined : '{"day": "{day}"}'}
        help={
          isTask
            ? undefined
            : 'The values "{day}" and "{scheduledAt}" stand for the slot\'s. With no parameters, each slot is its own instance.'
        }
        error={trigger === null ? "This is not JSON." : errorOf("params", "data")}
        value={draft.input}
        onChange={(input) => change({ input })}
      />
      <PolicyFields {...fields} misfireWords={preview.data?.misfireWords ?? undefined} />
      {errors
        .filter(({ field }) => !SHOWN.has(optionOf(field)))
        .map(({ message }) => (
          <Callout key={message} tone="bad">
            {message}
          </Callout>
        ))}
      {filledIn ? (
        errors.length === 0 && (
          <Loaded from={preview} rows={3}>
            {({ words, upcoming }) => (
              <div>
                <p role="status" className="border-control border-b pb-1 font-semibold">
                  {words}
                </p>
                <UpcomingFires fires={upcoming} zone={preview.outdated ? null : (asked?.zone ?? null)} />
              </div>
            )}
          </Loaded>
        )
      ) : (
        <Callout tone="info">Give a name, a job or task and a schedule to see the next fires.</Callout>
      )}
    </ActionDialog>
  );
}
