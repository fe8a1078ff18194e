import clsx from "clsx";
import type { ReactNode } from "react";
import type { Diagnosis } from "../../server/http/api-types.ts";
import { DIAGNOSIS_SIGNS, Glyph } from "./status.tsx";

const BORDERS = { info: "border-control", warn: "border-warn", bad: "border-bad" };

interface CalloutProps {
  tone: Diagnosis["tone"];
  role?: "alert" | "status";
  actions?: ReactNode;
  children: ReactNode;
}

export function Callout({ tone, role, actions, children }: CalloutProps): ReactNode {
  return (
    <div
      role={role}
      className={clsx("flex flex-wrap items-start gap-x-4 gap-y-2 border-l-2 bg-raised px-3 py-2", BORDERS[tone])}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2">
        <Glyph sign={DIAGNOSIS_SIGNS[tone]} className="mt-1" />
        <div className="wrap-anywhere grid min-w-0 flex-1 grid-cols-1 gap-1">{children}</div>
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}
