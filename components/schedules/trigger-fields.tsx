import type { ReactNode } from "react";
import { useResource } from "../api/resource.ts";
import { CheckField, FieldRow, SelectField, TextField } from "../ui/field.tsx";
import { type Draft, UNITS, WEEKDAYS } from "./trigger-draft.ts";

const MISFIRES = ["once", "skip", "catch-up", "smart"];
const OVERLAPS = [
  { value: "wait", label: "Wait for the previous run" },
  { value: "skip", label: "Skip the slot" },
  { value: "allow", label: "Run alongside" },
] as const;

export interface FieldsProps {
  draft: Draft;
  change(changes: Partial<Draft>): void;
  errorOf(...options: string[]): string | undefined;
}

export function TimingFields({ draft, change, errorOf }: FieldsProps): ReactNode {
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

export function TargetField({ draft, change, errorOf }: FieldsProps): ReactNode {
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
      onChange={(target) => change({ target, input: "" })}
    />
  );
}

export function PolicyFields({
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
