import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  primary: "border-ink bg-ink font-semibold text-page hover:opacity-85",
  danger: "border-bad bg-bad font-semibold text-page hover:opacity-85",
  plain: "border-control hover:bg-rule/50",
  quiet: "border-transparent text-muted hover:bg-rule/50 hover:text-ink",
  chosen: "border-control bg-raised",
  refused: "cursor-not-allowed border-rule text-muted",
};

type Look = Exclude<keyof typeof LOOKS, "refused">;

export interface ButtonProps extends ComponentProps<"button"> {
  look?: Look;
  /** Fits a table's row. */
  small?: boolean;
}

export function buttonClass(look: keyof typeof LOOKS = "plain", small = false): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-sm border align-middle",
    "max-md:min-w-11 [&>svg]:size-3.5 [&>svg]:shrink-0",
    // On a phone a small button is drawn 32 px high, and its ::after makes the target 44 px.
    small
      ? "relative h-6 px-2 text-label max-md:h-8 max-md:px-3 max-md:after:absolute max-md:after:-inset-y-1.75 max-md:after:inset-x-0"
      : "h-7 max-md:h-11",
    !small && (look === "quiet" ? "px-2" : "px-3"),
    LOOKS[look],
  );
}

export function Button({ look, small, className, ...props }: ButtonProps): ReactNode {
  const refused = props.disabled || props["aria-disabled"];
  return (
    <button type="button" className={clsx(buttonClass(refused ? "refused" : look, small), className)} {...props} />
  );
}
