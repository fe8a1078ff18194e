import { type ReactNode, useState } from "react";
import type { JobSummary, LaunchPreview } from "../../server/http/api-types.ts";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { useSource } from "../shell/session.tsx";
import { useNavigation } from "../shell/source.ts";
import { Callout } from "../status/callout.tsx";
import type { ButtonProps } from "../ui/button.tsx";
import { CheckField, TextField } from "../ui/field.tsx";
import { useSettled } from "../ui/settled.ts";
import { ActionButton } from "./action-button.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import { ParamFields } from "./param-fields.tsx";
import { fieldsOf } from "./param-schema.ts";

export function wouldRun({ outcome }: Pick<LaunchPreview, "outcome">): boolean {
  return outcome === "new" || outcome === "restart";
}

export function LaunchForecast({ preview }: { preview: Pick<LaunchPreview, "outcome" | "message"> }): ReactNode {
  return (
    <Callout tone={wouldRun(preview) ? "info" : "warn"} role="status">
      {preview.message}
    </Callout>
  );
}

function LaunchDialog({ name }: { name: string }): ReactNode {
  const router = useNavigation();
  const params = { name };
  const job = useResource("GET /jobs/{name}", { params }, { everyMs: false });
  const [textParams, setTextParams] = useState<Record<string, string>>({});
  const [next, setNext] = useState(false);
  const [redoReason, setRedoReason] = useState("");
  const wanted = next ? { next } : { textParams };
  const asked = useSettled(wanted);
  const preview = useResource("POST /jobs/{name}/launch-preview", { params, body: asked });
  const current = !preview.outdated && JSON.stringify(asked) === JSON.stringify(wanted);
  const missing = next
    ? []
    : fieldsOf(job.data?.definition).filter((field) => field.required && !Object.hasOwn(textParams, field.name));
  const complete = preview.data?.code === "INSTANCE_COMPLETE";
  const redo = (complete && redoReason.trim()) || undefined;
  return (
    <ActionDialog
      title={`Launch ${name}`}
      ready={current && preview.data !== undefined && (wouldRun(preview.data) || redo !== undefined)}
      send={({ idempotencyKey }) =>
        request("POST /jobs/{name}/launch", { params, body: { ...wanted, redo, idempotencyKey } })
      }
      notice={({ executionId }) => `Launched as execution ${executionId}.`}
      onDone={({ executionId }) => router.push(paths.execution(executionId))}
    >
      <Loaded from={job} rows={3}>
        {({ definition }) =>
          definition && (
            <>
              {definition.hasNext && (
                <CheckField checked={next} onChange={setNext}>
                  Let the job choose its next instance
                </CheckField>
              )}
              {!next && <ParamFields definition={definition} values={textParams} onChange={setTextParams} />}
              {missing.length > 0 ? (
                <Callout tone="info" role="status">
                  Fill in {missing.map((field) => field.name).join(", ")} to see what the launch will do.
                </Callout>
              ) : (
                <Loaded from={preview} rows={1}>
                  {(answer) => <LaunchForecast preview={answer} />}
                </Loaded>
              )}
              {complete && (
                <TextField
                  label="Reason to redo it"
                  help="With a reason it runs again from the start, as a linked instance."
                  value={redoReason}
                  onChange={setRedoReason}
                />
              )}
            </>
          )
        }
      </Loaded>
    </ActionDialog>
  );
}

export function LaunchButton({ job, ...button }: { job: JobSummary } & ButtonProps): ReactNode {
  // An attached job's code is in the JVM.
  if (useSource().attached) return null;
  return (
    <ActionButton
      aria-label={`Launch ${job.name}`}
      availability={job.actions.launch}
      dialog={<LaunchDialog name={job.name} />}
      {...button}
    >
      {button.children ?? "Launch"}
    </ActionButton>
  );
}
