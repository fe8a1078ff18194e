import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useSourceName, withSource } from "../shell/source.ts";
import { Button, buttonClass } from "./button.tsx";
import { capitalized } from "./format.ts";

/** One of several filters, of which one is on. */
export function Toggle({ on, onPress, children }: { on: boolean; onPress(): void; children: ReactNode }): ReactNode {
  return (
    <Button small look={on ? "chosen" : "quiet"} aria-pressed={on} className="max-w-full" onClick={onPress}>
      <span className="truncate">{children}</span>
    </Button>
  );
}

export function ExportLink({ href, small }: { href: string; small?: boolean }): ReactNode {
  return (
    <a href={withSource(href, useSourceName())} download className={buttonClass("plain", small)}>
      <Download /> Export CSV
    </a>
  );
}

/** Controls above a tab's table. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-x-2 gap-y-3 border-b py-2">{children}</div>;
}

interface TogglesProps<Value extends string> {
  /** The label for no filter. */
  all: string;
  values: readonly Value[];
  value: Value | null;
  onChange(value: Value | null): void;
}

export function Toggles<Value extends string>({ all, values, value, onChange }: TogglesProps<Value>): ReactNode {
  return [null, ...values].map((each) => (
    <Toggle key={each} on={each === value} onPress={() => onChange(each)}>
      {each === null ? all : capitalized(each)}
    </Toggle>
  ));
}
