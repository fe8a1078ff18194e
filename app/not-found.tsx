import type { ReactNode } from "react";
import { NotFoundScreen } from "../components/shell/fault-screens.tsx";
import { Shell } from "../components/shell/shell.tsx";

export default function NotFound(): ReactNode {
  return (
    <Shell>
      <NotFoundScreen />
    </Shell>
  );
}
