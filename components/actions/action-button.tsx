import type { ReactNode } from "react";
import type { Availability } from "../../server/http/api-types.ts";
import { useSession } from "../shell/session.tsx";
import { Button, type ButtonProps } from "../ui/button.tsx";
import { useDialogs } from "../ui/dialog.tsx";
import { Hint } from "../ui/hint.tsx";

/** Why an action cannot be taken now: the server's reason, or that the console has lost touch with it. */
export function useRefusal(availability: Availability | null | undefined): string | undefined {
  const { stale } = useSession();
  if (stale) return `Actions are off while the ${stale.unreachable} is unreachable.`;
  return availability?.allowed === false ? availability.message : undefined;
}

interface ActionButtonProps extends ButtonProps {
  availability?: Availability | null | undefined;
  dialog: ReactNode;
}

/** Opens an action's dialog. A refused action stays in view and within the keyboard's reach, and gives its reason. */
export function ActionButton({ availability, dialog, ...button }: ActionButtonProps): ReactNode {
  const { open } = useDialogs();
  const refusal = useRefusal(availability);
  return (
    <Hint text={refusal} onPress>
      <Button {...button} aria-disabled={refusal !== undefined} onClick={() => refusal === undefined && open(dialog)} />
    </Hint>
  );
}
