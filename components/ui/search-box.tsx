import clsx from "clsx";
import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Choice, Options } from "./picker.tsx";
import { Key } from "./text.tsx";

interface SearchBoxProps {
  label: string;
  placeholder: string;
  /** The search in force. Typing changes it only on Enter, or when a finished suggestion is taken. */
  value: string;
  onSearch(value: string): void;
  narrow?: boolean;
  /** The `/` key goes to another box. */
  secondary?: boolean;
  /** Each choice's value is the whole text with it taken. One that ends in a space is a finished term. */
  suggest?(text: string): Choice[];
}

const MAX_SUGGESTIONS = 8;
const { InputBlur, InputKeyDownEscape } = useCombobox.stateChangeTypes;

export function SearchBox({
  label,
  placeholder,
  value,
  onSearch,
  suggest,
  narrow,
  secondary,
}: SearchBoxProps): ReactNode {
  const [draft, setDraft] = useState({ of: value, text: value });
  if (draft.of !== value) setDraft({ of: value, text: draft.text.trim() === value ? draft.text : value });
  const choices = suggest?.(draft.text).slice(0, MAX_SUGGESTIONS) ?? [];
  const box = useCombobox({
    items: choices,
    inputValue: draft.text,
    selectedItem: null,
    itemToString: (choice) => choice?.value ?? "",
    stateReducer(_, { type, changes }) {
      if (type === InputBlur || type === InputKeyDownEscape) return { ...changes, selectedItem: null };
      return changes.selectedItem ? { ...changes, isOpen: !changes.selectedItem.value.endsWith(" ") } : changes;
    },
  });

  function choose({ value: text }: Choice): void {
    setDraft({ of: value, text });
    if (text.endsWith(" ")) onSearch(text.trim());
  }

  const open = box.isOpen && choices.length > 0;
  return (
    <div
      className={clsx(
        "relative min-w-0 flex-1",
        narrow ? "basis-36 max-md:first:basis-full md:max-w-56" : "basis-64 md:max-w-xl",
      )}
    >
      <Search className="-translate-y-1/2 pointer-events-none absolute top-1/2 left-2 size-3.5 text-muted" />
      <input
        data-search={secondary ? undefined : ""}
        autoCapitalize="none"
        spellCheck={false}
        className="input peer text-ellipsis pl-7 md:pr-7"
        {...box.getInputProps({
          "aria-label": label,
          "aria-expanded": open,
          placeholder,
          onChange({ currentTarget }) {
            setDraft({ of: value, text: currentTarget.value });
            if (currentTarget.value === "" && value !== "") onSearch("");
          },
          onKeyDown(event) {
            if (event.key === "Escape" && !open) event.currentTarget.blur();
            if (event.key !== "Enter") return;
            const highlighted = open && choices[box.highlightedIndex];
            if (highlighted) return choose(highlighted);
            box.closeMenu();
            onSearch(draft.text.trim());
          },
        })}
      />
      <span
        aria-hidden
        hidden={secondary}
        className="-translate-y-1/2 pointer-events-none absolute top-1/2 right-1 text-label peer-focus:hidden max-md:hidden"
      >
        <Key>/</Key>
      </span>
      <ul
        hidden={!open}
        className="overlay absolute inset-x-0 top-full mt-1 py-1"
        {...box.getMenuProps({ "aria-label": "Suggestions" })}
      >
        {open && <Options choices={choices} box={box} onChoose={choose} />}
      </ul>
    </div>
  );
}
