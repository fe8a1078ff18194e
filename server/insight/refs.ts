import { DEFAULT_GROUP, keyText } from "../../db/schema/scheduler-names.ts";
import { OWN_SOURCE } from "./config.ts";
import type { Ref, TriggerKey } from "./views/common.ts";

/** From `<group>/<name>`. A group never holds a slash. */
export function parseTriggerKey(text: string): TriggerKey {
  const slash = text.indexOf("/");
  return { group: text.slice(0, slash), name: text.slice(slash + 1) };
}

export function triggerTitle(key: TriggerKey): string {
  return key.group === DEFAULT_GROUP ? key.name : keyText(key);
}

/** What goes before an audit target or an incident's key, since ids repeat from one source to the next. */
export function prefixOf(source: string): string {
  return source === OWN_SOURCE ? "" : `${source}@`;
}

/** The page of an audit entry's `<entity>:<id>`, if it has one. */
export function refOfTarget(target: string): Ref | null {
  const [, kind, key = ""] = /^(\w+):(.+)$/s.exec(target) ?? [];
  if (kind === "execution" || kind === "instance") return /^\d{1,15}$/.test(key) ? { kind, id: Number(key) } : null;
  if (kind === "trigger") return key.includes("/") ? { kind, ...parseTriggerKey(key) } : null;
  if (kind === "job") return { kind, name: key };
  return kind === "node" ? { kind, id: key } : null;
}

export function targetOfRef(ref: Ref): string {
  if (ref.kind === "trigger") return `trigger:${keyText(ref)}`;
  return `${ref.kind}:${ref.kind === "job" ? ref.name : ref.id}`;
}

/** Where the console shows it. */
export function pathOfRef(ref: Ref): string {
  const segment = encodeURIComponent;
  if (ref.kind === "trigger") return `/schedules/${segment(ref.group)}/${segment(ref.name)}`;
  if (ref.kind === "job") return `/jobs/${segment(ref.name)}`;
  return ref.kind === "node" ? "/nodes" : `/${ref.kind}s/${ref.id}`;
}
