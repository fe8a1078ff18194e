import clsx from "clsx";
import type { ReactNode } from "react";
import { formatCount } from "./format.ts";

/** A fact that does not exist or was not reported. */
export function Absent({ children = "–" }: { children?: ReactNode }): ReactNode {
  return <span className="text-muted">{children}</span>;
}

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-normal text-muted">{children}</span>;
}

export function Count({ value, warn }: { value: number | null | undefined; warn?: boolean }): ReactNode {
  if (value === null || value === undefined) return <Absent />;
  return <span className={clsx(value === 0 ? "text-muted" : warn && "text-warn")}>{formatCount(value)}</span>;
}

/** Figures in ink, their units muted. */
export function Quantity({ children }: { children: string }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      {[...children.matchAll(/([\d.,]+)|[^\d.,]+/g)].map((match) =>
        match[1] ? match[0] : <Muted key={match.index}>{match[0]}</Muted>,
      )}
    </span>
  );
}

/** One line that gives way in a narrow cell, with the whole text on hover. */
export function Clipped({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <span title={children} className={clsx("block truncate", className)}>
      {children}
    </span>
  );
}

export function Key({ children }: { children: string }): ReactNode {
  return <kbd className="inline-block min-w-5 rounded-sm border bg-raised px-1 text-center text-muted">{children}</kbd>;
}
