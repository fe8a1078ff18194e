import clsx from "clsx";
import { Dialog as Radix } from "radix-ui";
import { createContext, Fragment, type ReactNode, use, useMemo, useRef, useState } from "react";
import { Button } from "./button.tsx";

interface Dialogs {
  /** Shows an element that renders a `Dialog`, in place of any other. */
  open(dialog: ReactNode): void;
  close(): void;
  restoreFocus(): void;
}

const DialogContext = createContext<Dialogs | undefined>(undefined);

/** Dialogs live here and not beside their buttons, since a refresh can remove the row that opened one. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [shown, setShown] = useState<{ key: number; dialog: ReactNode }>({ key: 0, dialog: null });
  const opener = useRef<HTMLElement>(null);
  const dialogs = useMemo<Dialogs>(
    () => ({
      open(dialog) {
        if (!isDialogOpen()) opener.current = document.activeElement as HTMLElement;
        setShown(({ key }) => ({ key: key + 1, dialog }));
      },
      close: () => setShown(({ key }) => ({ key, dialog: null })),
      restoreFocus: () => opener.current?.focus({ preventScroll: true }),
    }),
    [],
  );
  return (
    <DialogContext value={dialogs}>
      {children}
      <Fragment key={shown.key}>{shown.dialog}</Fragment>
    </DialogContext>
  );
}

export function useDialogs(): Dialogs {
  const dialogs = use(DialogContext);
  if (!dialogs) throw new Error("useDialogs needs a DialogHost above it.");
  return dialogs;
}

export function isDialogOpen(): boolean {
  return document.querySelector("[role=dialog]") !== null;
}

interface DialogProps {
  title: string;
  /** For a picker: no heading, and clear of a phone's keyboard. */
  bare?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** A sheet on a phone. Focus starts on the element marked `data-initial-focus`, or else on the first control. */
export function Dialog({ title, bare, wide, children }: DialogProps): ReactNode {
  const { close, restoreFocus } = useDialogs();
  const content = useRef<HTMLDivElement>(null);
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-[rgb(17_21_24/0.5)]" />
        <Radix.Content
          ref={content}
          aria-describedby={undefined}
          className={clsx(
            "overlay fixed inset-x-0 mx-auto flex flex-col outline-none",
            "max-md:max-h-[92dvh] md:top-[10dvh] md:max-h-[84dvh]",
            bare ? "max-md:top-0" : "max-md:bottom-0",
            wide ? "md:max-w-3xl" : "md:max-w-lg",
          )}
          onOpenAutoFocus={(event) => {
            const initial = content.current?.querySelector<HTMLElement>("[data-initial-focus]");
            if (!initial) return;
            event.preventDefault();
            initial.focus();
          }}
          onCloseAutoFocus={() => isDialogOpen() || restoreFocus()}
        >
          <Radix.Title className={bare ? "sr-only" : "wrap-anywhere border-b px-4 py-2.5 font-semibold text-title"}>
            {title}
          </Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogBody({ children }: { children: ReactNode }): ReactNode {
  return <div className="wrap-anywhere grid grid-cols-1 gap-3 overflow-y-auto p-4">{children}</div>;
}

export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 border-t px-4 py-3 max-md:*:grow">{children}</div>;
}

/** A dialog that asks for no decision. */
export function InfoDialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { close } = useDialogs();
  return (
    <Dialog title={title}>
      <DialogBody>{children}</DialogBody>
      <DialogFooter>
        <Button data-initial-focus onClick={close}>
          Close
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
