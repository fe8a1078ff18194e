import clsx from "clsx";
import {
  Ban,
  Check,
  CircleDashed,
  CircleQuestionMark,
  Contrast,
  Info,
  type LucideIcon,
  Minus,
  Pause,
  Play,
  RotateCw,
  Square,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type {
  Diagnosis,
  ExecutionSummary,
  FireOutcome,
  NodeView,
  Status,
  TriggerState,
} from "../../server/http/api-types.ts";
import { formatCount } from "../ui/format.ts";
import { TONE_TEXT, type Tone } from "./tone.ts";

export interface Sign {
  tone: Tone;
  glyph: LucideIcon;
}

const STATUSES: Record<Status, Sign> = {
  STARTING: { tone: "active", glyph: CircleDashed },
  STARTED: { tone: "active", glyph: Play },
  STOPPING: { tone: "warn", glyph: Contrast },
  COMPLETED: { tone: "ok", glyph: Check },
  FAILED: { tone: "bad", glyph: X },
  UNKNOWN: { tone: "bad", glyph: CircleQuestionMark },
  STOPPED: { tone: "muted", glyph: Square },
  ABANDONED: { tone: "muted", glyph: Ban },
};

export const TRIGGER_SIGNS: Record<TriggerState, Sign> = {
  WAITING: { tone: "plain", glyph: Minus },
  ACQUIRED: { tone: "active", glyph: CircleDashed },
  BLOCKED: { tone: "active", glyph: Play },
  PAUSED: { tone: "muted", glyph: Pause },
  PAUSED_BLOCKED: { tone: "muted", glyph: Pause },
  COMPLETE: { tone: "muted", glyph: Check },
  ERROR: { tone: "bad", glyph: X },
};

export const FIRE_SIGNS: Record<FireOutcome, Sign> = {
  succeeded: STATUSES.COMPLETED,
  failed: STATUSES.FAILED,
  refused: { tone: "warn", glyph: Ban },
  missed: { tone: "warn", glyph: TriangleAlert },
  lost: STATUSES.UNKNOWN,
  retried: { tone: "warn", glyph: RotateCw },
};

export const NODE_SIGNS: Record<NodeView["state"], Sign> = {
  alive: STATUSES.COMPLETED,
  draining: STATUSES.STOPPING,
  silent: { tone: "warn", glyph: TriangleAlert },
  dead: STATUSES.FAILED,
  left: STATUSES.STOPPED,
};

export const DIAGNOSIS_SIGNS: Record<Diagnosis["tone"], Sign> = {
  info: { tone: "muted", glyph: Info },
  warn: { tone: "warn", glyph: TriangleAlert },
  bad: STATUSES.FAILED,
};

export const OK = STATUSES.COMPLETED;

/** A run that completed with skips is never plain green. */
export function signOf({ status, skipped = 0 }: { status: Status; skipped?: number }): Sign {
  return status === "COMPLETED" && skipped > 0 ? { tone: "warn", glyph: Check } : STATUSES[status];
}

export function isRunning(status: Status): boolean {
  return status === "STARTING" || status === "STARTED" || status === "STOPPING";
}

/** A later attempt completed the instance, so this one needs nobody. */
export function isSuperseded({ attempt, attempts, instanceStatus }: ExecutionSummary): boolean {
  return attempt < attempts && instanceStatus === "COMPLETED";
}

export function Glyph({ sign: { tone, glyph: Icon }, className }: { sign: Sign; className?: string }): ReactNode {
  const solid = Icon === Play || Icon === Square || Icon === Pause;
  return (
    <Icon
      strokeWidth={solid ? 0 : Icon === Check || Icon === X ? 3.5 : 2.5}
      className={clsx(
        "inline size-3 shrink-0",
        solid && "fill-current",
        tone === "plain" ? "text-control" : TONE_TEXT[tone],
        className,
      )}
    />
  );
}

/** Always a glyph and a word. What went well colours only its glyph. */
export function Signed({ sign, children }: { sign: Sign; children: ReactNode }): ReactNode {
  return (
    <span className={clsx("whitespace-nowrap", sign.tone !== "ok" && TONE_TEXT[sign.tone])}>
      <Glyph sign={sign} className="mr-1.5 align-[-1px]" />
      {children}
    </span>
  );
}

export function RunStatus({ status, skipped = 0 }: { status: Status; skipped?: number }): ReactNode {
  return (
    <Signed sign={signOf({ status, skipped })}>
      <span className="text-label tracking-wide">{status}</span>
      {status === "COMPLETED" && skipped > 0 && ` · ${formatCount(skipped)} skipped`}
    </Signed>
  );
}
