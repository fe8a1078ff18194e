import type { ReactNode } from "react";
import { useHotkeys } from "react-hotkeys-hook";
import { InfoDialog, isDialogOpen, useDialogs } from "../ui/dialog.tsx";
import { CheckField } from "../ui/field.tsx";
import { Key } from "../ui/text.tsx";
import { JumpDialog } from "./jump.tsx";
import { usePreferences } from "./preferences.tsx";
import { useScreens } from "./session.tsx";
import { useNavigation } from "./source.ts";

/** Moves real focus among the rows' links, so that Enter and screen readers need nothing more. */
function moveRow(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("main [data-row-link]")];
  const row = document.activeElement?.closest("tr");
  const current = links.findIndex((link) => row?.contains(link));
  links[current < 0 ? 0 : current + step]?.focus();
}

function toggleRow(): void {
  document.activeElement?.closest("tr")?.querySelector<HTMLElement>("[type=checkbox]")?.click();
}

function isForSomethingElse({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing = target instanceof Element && target.closest("input:not([type=checkbox]), select, [role=menu]");
  return ctrlKey || metaKey || altKey || Boolean(typing) || isDialogOpen();
}

export function Shortcuts(): ReactNode {
  const router = useNavigation();
  const { open } = useDialogs();
  const { singleKeys, live, setLive } = usePreferences();
  const jump = (): void => open(<JumpDialog />);
  const actions: Record<string, () => void> = {
    "/": () => (document.querySelector<HTMLElement>("[data-search]") ?? { focus: jump }).focus(),
    "?": () => open(<ShortcutsDialog />),
    r: () => setLive(!live),
    j: () => moveRow(1),
    k: () => moveRow(-1),
    x: toggleRow,
    ...Object.fromEntries(useScreens().map(({ key, href }) => [`g>${key}`, () => router.push(href)])),
  };
  useHotkeys("mod+k", () => isDialogOpen() || jump(), { enableOnFormTags: true, preventDefault: true });
  useHotkeys(
    Object.keys(actions),
    (event, { hotkey }) => {
      if (isForSomethingElse(event)) return;
      event.preventDefault();
      actions[hotkey]?.();
    },
    // Matched by character, since `/` and `?` take Shift on some keyboards and not on others.
    { enabled: singleKeys, useKey: true, ignoreModifiers: true, enableOnFormTags: true },
  );
  return null;
}

const GENERAL = [
  ["Jump to a name or id", "Ctrl/⌘ K"],
  ["Search", "/"],
  ["Pause or resume refresh", "r"],
  ["Next and previous row", "j k"],
  ["Open the row", "Enter"],
  ["Select the row", "x"],
  ["This list", "?"],
];

export function ShortcutsDialog(): ReactNode {
  const { singleKeys, setSingleKeys } = usePreferences();
  const groups = { general: GENERAL, screens: useScreens().map(({ name, key }) => [`Go to ${name}`, `g ${key}`]) };
  return (
    <InfoDialog title="Keyboard">
      <div className="grid gap-x-8 md:grid-cols-2">
        {Object.entries(groups).map(([group, shortcuts]) => (
          <dl key={group}>
            {shortcuts.map(([label, keys]) => (
              <div key={label} className="flex h-8 items-center justify-between border-b">
                <dt>{label}</dt>
                <dd className="flex gap-1">
                  {keys?.split(" ").map((key) => (
                    <Key key={key}>{key}</Key>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        ))}
      </div>
      <CheckField checked={singleKeys} onChange={setSingleKeys}>
        Use single-key shortcuts
      </CheckField>
    </InfoDialog>
  );
}
