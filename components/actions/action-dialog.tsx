import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Availability } from "../../server/http/api-types.ts";
import { Failure } from "../api/loaded.tsx";
import { useSession } from "../shell/session.tsx";
import { Callout } from "../status/callout.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogBody, DialogFooter, useDialogs } from "../ui/dialog.tsx";
import { TextField } from "../ui/field.tsx";
import { useNotice } from "../ui/notice.tsx";
import { useRefusal } from "./action-button.tsx";

interface ActionBody {
  reason: string | undefined;
  expected: string | undefined;
  idempotencyKey: string;
}

interface ActionDialogProps<Result> {
  /** Verb and object. It is also the button's label, unless `confirm` is. */
  title: string;
  confirm?: string;
  /** For what cannot be undone. */
  danger?: boolean;
  wide?: boolean;
  /** The status that the operator saw when pressing, and the object's status now. */
  status?: { seen: string | undefined; now: string | undefined };
  availability?: Availability | undefined;
  reason?: "optional" | "required" | undefined;
  /** What the operator must type to go on. */
  challenge?: { label: string; answer: string } | undefined;
  ready?: boolean;
  send(body: ActionBody): Promise<Result>;
  notice?: string | ((result: Result) => string);
  onDone?(result: Result): void;
  children: ReactNode;
}

/** `crypto.randomUUID` does not exist over plain HTTP. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Every change goes through this dialog. One key serves all its presses, so pressing again after a lost answer
 * cannot act twice. Nothing on screen changes until the server says that it has.
 */
export function ActionDialog<Result>(props: ActionDialogProps<Result>): ReactNode {
  const { title, confirm = title, status, challenge, notice, ready = true } = props;
  const { close } = useDialogs();
  const notify = useNotice();
  const queryClient = useQueryClient();
  const refusal = useRefusal(props.availability);
  const { stale } = useSession();
  const [idempotencyKey] = useState(randomKey);
  const [reason, setReason] = useState("");
  const [typed, setTyped] = useState("");
  const [toldOfChange, setToldOfChange] = useState(false);
  const expected = toldOfChange ? status?.now : status?.seen;
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => props.send({ reason: reason.trim() || undefined, expected, idempotencyKey }),
    onError: ({ code }) => setToldOfChange((told) => told || code === "STATUS_CHANGED"),
    onSuccess: (result) => notice && notify(typeof notice === "string" ? notice : notice(result)),
    onSettled: () => void queryClient.invalidateQueries(),
  });
  // A refusal may then be the work of the first press, whose result the second press fetches.
  const mayHaveActed = error?.unreachable !== undefined && !stale;
  const guarded =
    (props.reason === "required" && reason.trim() === "") || (challenge && typed.trim() !== challenge.answer);
  const blocked = !ready || Boolean(guarded) || isPending || (refusal !== undefined && !mayHaveActed);

  return (
    <Dialog title={title} wide={props.wide}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          if (blocked) return;
          // Unlike those above, this callback is dropped if the dialog is dismissed while it waits.
          mutate(undefined, {
            onSuccess(result) {
              close();
              props.onDone?.(result);
            },
          });
        }}
      >
        <DialogBody>
          {props.children}
          {props.reason && (
            <TextField
              label={props.reason === "required" ? "Reason" : "Reason (optional)"}
              help="It goes in the audit log."
              maxLength={2000}
              spellCheck
              value={reason}
              onChange={setReason}
            />
          )}
          {challenge && <TextField mono label={challenge.label} value={typed} onChange={setTyped} />}
          {error && (
            <Failure error={error}>
              {error.unreachable && <p>It may or may not have been done. Pressing again is safe.</p>}
            </Failure>
          )}
          {refusal && !error && !isPending && (
            <Callout tone="warn" role="alert">
              {refusal}
            </Callout>
          )}
        </DialogBody>
        <DialogFooter>
          <Button data-initial-focus onClick={close}>
            Cancel
          </Button>
          <Button
            type="submit"
            look={props.danger ? "danger" : "primary"}
            aria-disabled={blocked}
            className="max-w-full"
          >
            <span className="truncate">{confirm}</span>
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
