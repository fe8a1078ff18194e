import { createContext, use } from "react";

/** The answer that a panel is drawing. */
interface Snapshot {
  /**
   * The database's time at that answer. Ages are measured from it and never tick by themselves, so the browser's
   * clock does not matter and a lost connection cannot make a heartbeat look old.
   */
  nowMs: number;
  /** What was asked. It changes with a filter or a page, and not with a refresh. */
  url: string;
}

export const SnapshotContext = createContext<Snapshot>({ nowMs: 0, url: "" });

export function useSnapshot(): Snapshot {
  return use(SnapshotContext);
}
