import { type ReactNode, useId, useState } from "react";
import type { TriggerDefinition, TriggerDetail } from "../../server/http/api-types.ts";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { keyOf } from "../actions/trigger-actions.tsx";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { useNavigation } from "../shell/source.ts";
import { Callout } from "../status/callout.tsx";
import { zoneNames } from "../time/format.ts";
import { FieldRow, SelectField, TextField } from "../ui/field.tsx";
import { triggerName } from "../ui/links.tsx";
import { useSettled } from "../ui/settled.ts";
import { type Draft, definitionOf, draftOf, KINDS, type Kind, UNITS } from "./trigger-draft.ts";
import { type FieldsProps, PolicyFields, TargetField, TimingFields } from "./trigger-fields.tsx";
import { InputFields } from "./trigger-input.tsx";
import { UpcomingFires } from "./upcoming.tsx";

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
      <InputFields
        key={draft.target}
        draft={draft}
        error={trigger === null ? "This is not JSON." : errorOf("params", "data")}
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
