import clsx from "clsx";
import { Menu, Pause, Play, Search, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_TEXT } from "../status/tone.ts";
import { formatInstant } from "../time/format.ts";
import { Button } from "../ui/button.tsx";
import { useDialogs } from "../ui/dialog.tsx";
import { Link } from "../ui/link.tsx";
import { ThemeMenu, ZoneButton } from "./display-controls.tsx";
import { JumpDialog } from "./jump.tsx";
import { faviconOf } from "./mark.tsx";
import type { ScreenName } from "./paths.ts";
import { usePreferences } from "./preferences.tsx";
import { Rail, RailSheet } from "./rail.tsx";
import { useSession } from "./session.tsx";
import { NoZoneNotice, SourceSwitcher } from "./source-controls.tsx";
import { UserMenu } from "./user-menu.tsx";

export interface Crumb {
  label: string;
  href?: string;
}

/** A phone has room for the way up only; the heading says where one is. */
function Breadcrumb({ crumbs }: { crumbs: Crumb[] }): ReactNode {
  const onPhone = Math.max(0, crumbs.length - 2);
  return (
    <nav aria-label="Breadcrumb" className="min-w-0 flex-1">
      <ol className="flex items-center gap-2">
        {crumbs.map(({ label, href }, index) => (
          <li
            key={href ?? label}
            className={clsx("flex min-w-0 items-center gap-2", index !== onPhone && "max-md:hidden")}
          >
            {index > 0 && (
              <span aria-hidden className="text-control max-md:hidden">
                /
              </span>
            )}
            {href && index < crumbs.length - 1 ? (
              <Link href={href} className="truncate text-muted leading-6 hover:text-ink max-md:leading-11">
                {label}
              </Link>
            ) : (
              <span aria-current="page" className="truncate">
                {label}
              </span>
            )}
          </li>
        ))}
      </ol>
    </nav>
  );
}

function LiveButton(): ReactNode {
  const { live, setLive } = usePreferences();
  const { stale } = useSession();
  const state = stale ? "Stale" : live ? "Live" : "Paused";
  const Icon = live ? Pause : Play;
  return (
    <Button look="quiet" aria-label={`${state}: ${live ? "pause" : "resume"} refresh`} onClick={() => setLive(!live)}>
      <Icon />
      <span className={state === "Live" ? "max-md:hidden" : "font-semibold text-warn"}>{state}</span>
    </Button>
  );
}

function TopBar({ section, crumbs }: { section: ScreenName | undefined; crumbs: Crumb[] }): ReactNode {
  const { me, problems } = useSession();
  const { open } = useDialogs();
  return (
    <div className="flex h-11 items-center border-b bg-page md:gap-1 md:pr-4 md:pl-6">
      <Button
        look="quiet"
        aria-label="Menu"
        className="md:hidden"
        onClick={() => open(<RailSheet current={section} />)}
      >
        <Menu />
        {problems.count > 0 && <b className={TONE_TEXT[problems.tone]}>{problems.count}</b>}
      </Button>
      <Breadcrumb crumbs={crumbs} />
      <div className="max-lg:hidden">
        <SourceSwitcher />
      </div>
      {me?.environment && (
        <b className="mx-2 max-w-1/4 truncate rounded-sm border border-control px-1.5 py-px text-label">
          {me.environment}
        </b>
      )}
      <Button
        look="quiet"
        aria-label="Jump to"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => open(<JumpDialog />)}
      >
        <Search />
        <span className="max-lg:hidden">Jump to</span>
      </Button>
      <div className="flex gap-1 max-md:hidden">
        <ZoneButton />
        <ThemeMenu />
      </div>
      <LiveButton />
      <UserMenu />
    </div>
  );
}

function StaleBanner(): ReactNode {
  const { stale } = useSession();
  const { zone } = usePreferences();
  if (!stale) return null;
  return (
    <p role="alert" className="flex gap-2 border-warn border-b bg-raised px-4 py-1.5 md:px-6">
      <TriangleAlert className="mt-0.75 size-3.5 shrink-0 text-warn" />
      <span>
        <b className="text-warn">
          {stale.unreachable === "server"
            ? "The Tidemark server is unreachable."
            : "The server cannot reach its database."}
        </b>{" "}
        {stale.since && `This is the data of ${formatInstant(stale.since, zone)}. `}
        Ages are frozen and actions are off until it answers.
      </span>
    </p>
  );
}

interface ScreenProps {
  /** The rail's entry that it belongs under. */
  section?: ScreenName;
  /** The last names the screen, here and in the tab's title. */
  crumbs?: Crumb[];
  children: ReactNode;
}

export function Screen({ section, crumbs = [{ label: section ?? "Tidemark" }], children }: ScreenProps): ReactNode {
  const { problems, me } = useSession();
  const names = [crumbs.at(-1)?.label, me?.environment, "Tidemark"].filter(Boolean).join(" · ");
  return (
    <div className="md:pl-46">
      <title>{problems.count > 0 ? `(${problems.count}) ${names}` : names}</title>
      <link rel="icon" href={faviconOf(problems)} />
      <a href="#main" className="overlay not-focus:sr-only fixed top-1 left-1 px-3 py-2">
        Skip to content
      </a>
      <Rail current={section} />
      <header className="sticky top-0 z-20">
        <TopBar section={section} crumbs={crumbs} />
        <StaleBanner />
      </header>
      <aside aria-label="Source">
        <div className="border-b bg-page px-2 empty:hidden md:px-4 lg:hidden">
          <SourceSwitcher />
        </div>
        <NoZoneNotice />
      </aside>
      <main id="main" className="grid grid-cols-1 gap-5 px-4 pt-4 pb-12 md:px-6">
        {children}
      </main>
    </div>
  );
}
