import { type ReactNode, useId, useState } from "react";
import { fromText } from "../../lib/param-text.ts";
import { ParamFields } from "../actions/param-fields.tsx";
import { fieldsOf, fitsFields, type JobDefinition, toText } from "../actions/param-schema.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { TextField } from "../ui/field.tsx";
import type { Draft } from "./trigger-draft.ts";

const SLOT_VALUES = { "{day}": "The slot's date", "{scheduledAt}": "The slot's time" };
const SLOT_HELP =
  "{day} and {scheduledAt} stand for the slot's date and time. Each slot is its own instance if an identifying parameter holds one, or if no parameter is given.";

interface InputProps {
  draft: Draft;
  error: string | undefined;
  onChange(input: string): void;
}

function paramsOf({ input }: Draft): Record<string, unknown> {
  return JSON.parse(input || "{}");
}

function JsonField({ draft, error, onChange, ...words }: InputProps & { label: string; help?: string }): ReactNode {
  return <TextField mono {...words} error={error} value={draft.input} onChange={onChange} />;
}

/** The texts are kept as typed, since "1.0" is on the way to 1.05. A value that is not touched is saved as it was. */
function SchemaFields({ definition, draft, onChange }: InputProps & { definition: JobDefinition }): ReactNode {
  const list = useId();
  const params = paramsOf(draft);
  const [texts, setTexts] = useState(() =>
    Object.fromEntries(Object.entries(params).map(([name, value]) => [name, toText(value)])),
  );
  if (fieldsOf(definition).length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 w-full border-control border-b pb-1 font-semibold">Parameters</legend>
      <div className="grid gap-3 md:grid-cols-3">
        <ParamFields
          definition={definition}
          placeholders={list}
          values={texts}
          onChange={(next, field) => {
            const value = Object.hasOwn(next, field.name)
              ? fromText(field.types, next[field.name] as string)
              : undefined;
            setTexts(next);
            onChange(Object.keys(next).length > 0 ? JSON.stringify({ ...params, [field.name]: value }) : "");
          }}
        />
      </div>
      <datalist id={list}>
        {Object.entries(SLOT_VALUES).map(([value, label]) => (
          <option key={value} value={value} label={label} />
        ))}
      </datalist>
      <p className="mt-2 border-b pb-3 text-label text-muted">{SLOT_HELP}</p>
    </fieldset>
  );
}

function JobParams({ name, ...props }: InputProps & { name: string }): ReactNode {
  const job = useResource("GET /jobs/{name}", { params: { name } }, { everyMs: false });
  const [stored] = useState(() => paramsOf(props.draft));
  return (
    <Loaded from={job} rows={2}>
      {({ definition }) =>
        definition && fitsFields(definition, stored) ? (
          <SchemaFields definition={definition} {...props} />
        ) : (
          <JsonField label="Parameters (JSON)" help={SLOT_HELP} {...props} />
        )
      }
    </Loaded>
  );
}

/** A job's parameters or a task's data. It holds state for one target, so it needs that as its key. */
export function InputFields(props: InputProps): ReactNode {
  const { target } = props.draft;
  if (target.startsWith("job:")) return <JobParams name={target.slice("job:".length)} {...props} />;
  return target !== "" && <JsonField label="Data (JSON)" {...props} />;
}
