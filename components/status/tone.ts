export type Tone = "active" | "ok" | "warn" | "bad" | "muted" | "plain";

export const TONE_TEXT: Record<Tone, string> = {
  active: "text-active",
  ok: "text-ok",
  warn: "text-warn",
  bad: "text-bad",
  muted: "text-muted",
  plain: "text-ink",
};

/** For bars and cells, painted with `bg-current`. What went well stays grey, so that trouble stands out. */
export const TONE_FILL: Record<Tone, string> = {
  ...TONE_TEXT,
  ok: "text-control",
  muted: "text-muted",
  plain: "text-control",
};
