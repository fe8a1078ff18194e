import { ChevronRight, ChevronsLeft } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";

/** The page's keyset cursor, which lives in the URL. Whatever changes a filter or a tab must clear it. */
export function useCursor(): string | null {
  return useQueryState("cursor")[0];
}

/** A keyset has no page numbers. The browser's Back is the previous page. `inPlace` is for a list low on its screen. */
export function Pager({ next, inPlace }: { next: string | null; inPlace?: boolean }): ReactNode {
  const [cursor, setCursor] = useQueryState("cursor", { scroll: !inPlace });
  if (cursor === null && next === null) return null;
  return (
    <div className="flex justify-end gap-2 pt-3">
      <Button disabled={cursor === null} onClick={() => setCursor(null)}>
        <ChevronsLeft /> First page
      </Button>
      <Button disabled={next === null} onClick={() => setCursor(next)}>
        Next page <ChevronRight />
      </Button>
    </div>
  );
}
