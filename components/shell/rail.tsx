import clsx from "clsx";
import type { ReactNode } from "react";
import { TONE_TEXT } from "../status/tone.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogFooter, useDialogs } from "../ui/dialog.tsx";
import { Link } from "../ui/link.tsx";
import { Key } from "../ui/text.tsx";
import { ThemeMenu, ZoneButton } from "./display-controls.tsx";
import { Wordmark } from "./mark.tsx";
import type { ScreenName } from "./paths.ts";
import { useScreens, useSession } from "./session.tsx";
import { ShortcutsDialog } from "./shortcuts.tsx";

function ScreenLinks({ current }: { current: ScreenName | undefined }): ReactNode {
  const { problems } = useSession();
  const { close } = useDialogs();
  return (
    <ul className="py-2">
      {useScreens().map(({ name, href }) => (
        <li key={name}>
          <Link
            href={href}
            onClick={close}
            aria-current={name === current ? "page" : undefined}
            className={clsx(
              "-outline-offset-2 flex h-8 items-center justify-between border-l-2 pr-4 pl-3.5 max-md:h-11",
              name === current ? "border-ink bg-page font-semibold" : "border-transparent text-muted hover:text-ink",
            )}
          >
            {name}
            {name === "Overview" && problems.count > 0 && (
              <span className={clsx("font-semibold", TONE_TEXT[problems.tone])}>
                {problems.count}
                <span className="sr-only"> open problems</span>
              </span>
            )}
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Rail({ current }: { current: ScreenName | undefined }): ReactNode {
  const { me } = useSession();
  const { open } = useDialogs();
  return (
    <nav
      aria-label="Screens"
      className="fixed inset-y-0 left-0 flex w-46 flex-col overflow-y-auto border-r bg-raised max-md:hidden"
    >
      <div className="flex h-11 shrink-0 items-center border-b px-4">
        <Wordmark />
      </div>
      <ScreenLinks current={current} />
      <div className="mt-auto flex items-center justify-between p-2 pr-4 text-label text-muted">
        <Button look="quiet" onClick={() => open(<ShortcutsDialog />)}>
          <Key>?</Key> Keyboard
        </Button>
        {me && <span>v{me.version}</span>}
      </div>
    </nav>
  );
}

/** The rail on a phone. */
export function RailSheet({ current }: { current: ScreenName | undefined }): ReactNode {
  const { close } = useDialogs();
  return (
    <Dialog title="Tidemark">
      <nav aria-label="Screens" className="overflow-y-auto">
        <ScreenLinks current={current} />
      </nav>
      <DialogFooter>
        <ZoneButton />
        <ThemeMenu />
        <Button onClick={close}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}
