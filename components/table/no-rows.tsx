import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/layout.tsx";

interface NoRowsProps {
  what: string;
  /** Each in words, or falsy if it is not in force. */
  filters: (string | null | undefined)[];
  onClear(): void;
  /** For a list that is empty with no filter. */
  children: ReactNode;
}

/** What stands in for a list that can be filtered: it names the filters that match nothing, and offers to clear them. */
export function NoRows({ what, filters, onClear, children }: NoRowsProps): ReactNode {
  const inForce = filters.filter(Boolean);
  if (inForce.length === 0) return typeof children === "string" ? <Empty>{children}</Empty> : children;
  return (
    <Empty>
      <span className="mr-3">
        No {what} match {inForce.join(", ")}.
      </span>
      <Button small onClick={onClear}>
        Clear filters
      </Button>
    </Empty>
  );
}
