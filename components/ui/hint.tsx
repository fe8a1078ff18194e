import { Tooltip } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";

interface HintProps {
  /** A function is called only while the hint shows, which matters in a table of times. */
  text: ReactNode | (() => ReactNode);
  /** For a control that does nothing else when pressed: a touch screen has no hover. */
  onPress?: boolean;
  children: ReactElement;
}

/** Shows on hover and on focus. */
export function Hint({ text, onPress, children }: HintProps): ReactNode {
  const [open, setOpen] = useState(false);
  const shown = open && text !== undefined;
  return (
    <Tooltip.Root open={shown} onOpenChange={(next) => setOpen(next && text !== undefined)}>
      <Tooltip.Trigger
        asChild
        onClick={(event) => {
          if (!onPress || text === undefined) return;
          event.preventDefault();
          setOpen(true);
        }}
      >
        {children}
      </Tooltip.Trigger>
      {shown && (
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={4}
            collisionPadding={8}
            className="wrap-anywhere z-60 max-w-80 rounded-sm bg-ink px-2 py-1 text-label text-page shadow-overlay"
          >
            {typeof text === "function" ? text() : text}
          </Tooltip.Content>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  );
}
