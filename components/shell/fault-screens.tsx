"use client";

import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { CodeBlock, Heading } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { paths } from "./paths.ts";
import { Screen } from "./screen.tsx";

export function NotFoundScreen(): ReactNode {
  return (
    <Screen crumbs={[{ label: "Not found" }]}>
      <Heading title="There is no such page" />
      <p>
        Check the address, or go to the <Link href={paths.overview()}>overview</Link>.
      </p>
    </Screen>
  );
}

export function CrashScreen({ error, reset }: { error: Error; reset(): void }): ReactNode {
  return (
    <Screen crumbs={[{ label: "Error" }]}>
      <Heading title="The console could not draw this screen" actions={<Button onClick={reset}>Retry</Button>} />
      <p>This is a fault in the console. Jobs and triggers are not affected.</p>
      <CodeBlock label="Error">{error.stack ?? error.message}</CodeBlock>
    </Screen>
  );
}
