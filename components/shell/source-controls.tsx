import { Check, ChevronDown, Database } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { paths } from "./paths.ts";
import { useSession, useSource } from "./session.tsx";
import { useSourceName, withSource } from "./source.ts";

/** Nothing, where Tidemark's own database is all there is. It must work when the source on show does not. */
export function SourceSwitcher(): ReactNode {
  const { sources, source } = useSession();
  const wanted = useSourceName();
  if (sources.length === 0 || (sources.length === 1 && source?.attached === false)) return null;
  const name = source?.name ?? wanted;
  const button = (
    <Button look="quiet" aria-label={`Source: ${name}`}>
      <Database />
      <span className="max-w-40 truncate text-ink">{name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <div className="flex items-center gap-1">
      <Menu button={button}>
        {sources.map((each, index) => (
          <DropdownMenu.Item key={each.name} asChild className="option max-w-80 justify-between py-1">
            <a href={withSource(paths.overview(), index === 0 ? null : each.name)}>
              <span className="wrap-anywhere">
                {each.name} <span className="block text-label">{each.problem ?? each.description}</span>
              </span>
              {each === source && <Check className="size-3.5 shrink-0" />}
            </a>
          </DropdownMenu.Item>
        ))}
      </Menu>
      {source?.readOnly && <b className="whitespace-nowrap pr-2 text-label">Read-only</b>}
    </div>
  );
}

export function NoZoneNotice(): ReactNode {
  return (
    useSource().zoneless && (
      <p className="border-b bg-raised px-4 py-1.5 text-muted md:px-6">
        Spring Batch times are shown as stored, since their zone is not known. Attach with <code>--zone</code> to see
        ages and stalls.
      </p>
    )
  );
}
