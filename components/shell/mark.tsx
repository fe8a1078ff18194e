import type { ReactNode } from "react";

/** The progress bar in small: solid up to the checkpoint's tick. */
export function Wordmark(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold text-[0.9375rem] tracking-tight">
      <svg aria-hidden="true" viewBox="0 0 22 14" className="h-3.5 w-5.5">
        <path d="M14 4h8v6h-8z" className="fill-control/50" />
        <path d="M0 4h12V0h2v14h-2v-4H0z" className="fill-ink" />
      </svg>
      Tidemark
    </span>
  );
}

/** The mark, or the count of open problems. A tab strip has its own theme, so these colours are fixed. */
export function faviconOf({ count, tone }: { count: number; tone: "warn" | "bad" }): string {
  const fill = count === 0 ? "#1b1f23" : { warn: "#8a5700", bad: "#b3261e" }[tone];
  const face =
    count === 0
      ? '<path d="M2 6h7V3h2v10H9v-3H2z"/><path d="M11 6h3v4h-3z" opacity=".4"/>'
      : `<text x="8" y="12" text-anchor="middle" font-family="sans-serif" font-size="12" font-weight="700">${count > 9 ? "9+" : count}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="#fff"><rect width="16" height="16" rx="3" fill="${fill}"/>${face}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
