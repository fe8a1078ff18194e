import { type UseComboboxReturnValue, useCombobox } from "downshift";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog, useDialogs } from "./dialog.tsx";

export interface Choice {
  value: string;
  title: string;
  detail?: string;
}

interface OptionsProps {
  choices: Choice[];
  box: UseComboboxReturnValue<Choice>;
  /** Called from the event itself: downshift reports a selection in an effect, which a quick next key can overtake. */
  onChoose(choice: Choice): void;
}

export function Options({ choices, box, onChoose }: OptionsProps): ReactNode {
  return choices.map((choice, index) => (
    <li
      key={choice.value}
      className="option"
      data-selected={index === box.highlightedIndex}
      {...box.getItemProps({ item: choice, index, onClick: () => onChoose(choice) })}
    >
      <span className="truncate">{choice.title}</span>
      <span className="ml-auto max-w-1/2 shrink-0 truncate pl-4 text-label text-muted">{choice.detail}</span>
    </li>
  ));
}

interface PickerProps {
  title: string;
  placeholder: string;
  text: string;
  onText(text: string): void;
  /** Already filtered by `text`. */
  choices: Choice[];
  empty: string;
  onPick(value: string): void;
}

function PickerBody({ title, placeholder, text, onText, choices, empty, onPick }: PickerProps): ReactNode {
  const { close } = useDialogs();
  const box = useCombobox({
    items: choices,
    isOpen: true,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: (choice) => choice?.title ?? "",
    stateReducer: (state, { type, changes }) => (type === useCombobox.stateChangeTypes.InputBlur ? state : changes),
  });

  function choose(choice: Choice | undefined): void {
    if (!choice) return;
    close();
    onPick(choice.value);
  }

  return (
    <>
      <div className="flex shrink-0 items-center gap-2 border-b pr-2 pl-3">
        <Search className="size-3.5 shrink-0 text-muted" />
        <input
          className="h-11 min-w-0 flex-1 outline-none max-md:text-[1rem]"
          {...box.getInputProps({
            "aria-label": title,
            placeholder,
            onChange: (event) => onText(event.currentTarget.value),
            onKeyDown: (event) => event.key === "Enter" && choose(choices[Math.max(0, box.highlightedIndex)]),
          })}
        />
        <Button look="quiet" small onClick={close}>
          Close
        </Button>
      </div>
      <ul className="max-h-80 overflow-y-auto py-1 empty:hidden" {...box.getMenuProps({ "aria-label": "Matches" })}>
        <Options choices={choices} box={box} onChoose={choose} />
      </ul>
      {choices.length === 0 && <p className="p-3 text-muted">{empty}</p>}
    </>
  );
}

/** A dialog to type in and pick from. */
export function Picker(props: PickerProps): ReactNode {
  return (
    <Dialog title={props.title} bare>
      <PickerBody {...props} />
    </Dialog>
  );
}
