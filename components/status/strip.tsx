import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "../ui/link.tsx";
import { TONE_FILL, type Tone } from "./tone.ts";

interface Stroke {
  key: number;
  tone: Tone;
  /** From 0 to 1. */
  height: number;
  title: string;
  href: string;
}

const SLOTS = 20;

/**
 * Recent history in a table's cell, given newest first and drawn with the newest on the right. The strokes are
 * shortcuts for a pointer; the row's own page lists the same things for everyone.
 */
export function Strip({ summary, strokes, thin }: { summary: string; strokes: Stroke[]; thin?: boolean }): ReactNode {
  const slot = clsx("flex h-5 items-end", thin ? "w-1.25 pr-0.5" : "w-2 pr-0.5");
  return (
    <>
      <span className="sr-only">{summary}</span>
      <span aria-hidden className="flex w-fit flex-row-reverse max-md:pointer-events-none">
        {Array.from({ length: SLOTS }, (_, index) => strokes[index] ?? index).map((stroke) =>
          typeof stroke === "number" ? (
            <span key={`empty ${stroke}`} className={slot}>
              <span className="h-px w-full bg-rule" />
            </span>
          ) : (
            <Link
              key={stroke.key}
              href={stroke.href}
              tabIndex={-1}
              title={stroke.title}
              className={clsx(slot, "hover:opacity-60")}
            >
              <span
                className={clsx("min-h-0.75 w-full bg-current", TONE_FILL[stroke.tone])}
                style={{ height: `${stroke.height * 100}%` }}
              />
            </Link>
          ),
        )}
      </span>
    </>
  );
}
