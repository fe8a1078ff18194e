import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

export interface Tab<Value extends string> {
  value: Value;
  label: string;
  count?: ReactNode;
}

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly Tab<Value>[];
  value: Value;
  onChange(value: Value): void;
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as Value)} activationMode="manual">
      <Radix.List
        aria-label={label}
        className={clsx(
          "flex flex-wrap border-control border-b md:gap-x-5",
          tabs.length > 4 ? "max-md:*:basis-1/3" : "max-md:*:grow",
        )}
      >
        {tabs.map((tab) => (
          <Radix.Trigger
            key={tab.value}
            value={tab.value}
            className="-mb-px h-8 border-transparent border-b-2 text-muted hover:text-ink aria-selected:border-b-ink aria-selected:font-semibold aria-selected:text-ink max-md:h-11 max-md:not-aria-selected:border-b-rule"
          >
            {tab.label}
            {tab.count !== undefined && <span className="font-normal text-label text-muted"> {tab.count}</span>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className="outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
