import { useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useCallback, useMemo, useState } from "react";
import { useIsClient, useLocalStorage } from "usehooks-ts";

export const LOCAL_ZONE = "local";

interface Preferences {
  /** The display zone's IANA name. */
  zone: string;
  /** Takes a name, or `LOCAL_ZONE`. */
  setZoneChoice(choice: string): void;
  singleKeys: boolean;
  setSingleKeys(on: boolean): void;
  /** Not stored: a console never opens paused. */
  live: boolean;
  setLive(on: boolean): void;
}

const PreferencesContext = createContext<Preferences | undefined>(undefined);

export function localZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The server renders the defaults, so storage is read only after hydration. */
const AFTER_HYDRATION = { initializeWithValue: false };

export function PreferencesProvider({ children }: { children: ReactNode }): ReactNode {
  const [zoneChoice, setZoneChoice] = useLocalStorage("tidemark.zone", LOCAL_ZONE, AFTER_HYDRATION);
  const [singleKeys, setSingleKeys] = useLocalStorage("tidemark.single-keys", true, AFTER_HYDRATION);
  const [live, storeLive] = useState(true);
  const queryClient = useQueryClient();
  const setLive = useCallback(
    (on: boolean) => {
      storeLive(on);
      if (on) void queryClient.invalidateQueries();
    },
    [queryClient],
  );
  const local = useIsClient() ? localZone() : "UTC";
  const zone = zoneChoice === LOCAL_ZONE ? local : zoneChoice;
  const value = useMemo(
    () => ({ zone, setZoneChoice, singleKeys, setSingleKeys, live, setLive }),
    [zone, setZoneChoice, singleKeys, setSingleKeys, live, setLive],
  );
  return <PreferencesContext value={value}>{children}</PreferencesContext>;
}

export function usePreferences(): Preferences {
  const preferences = use(PreferencesContext);
  if (!preferences) throw new Error("usePreferences needs a PreferencesProvider above it.");
  return preferences;
}
