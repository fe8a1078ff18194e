"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { Tooltip } from "radix-ui";
import { type ReactNode, useState } from "react";
import { createQueryClient } from "../api/resource.ts";
import { PreferencesProvider } from "./preferences.tsx";

/** `nonce` lets the theme's inline script, which runs before first paint, past the content security policy. */
export function Providers({ nonce, children }: { nonce: string | undefined; children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  return (
    <ThemeProvider attribute="data-theme" storageKey="tidemark.theme" nonce={nonce}>
      <QueryClientProvider client={queryClient}>
        <NuqsAdapter defaultOptions={{ history: "push" }}>
          <PreferencesProvider>
            <Tooltip.Provider delayDuration={350}>{children}</Tooltip.Provider>
          </PreferencesProvider>
        </NuqsAdapter>
      </QueryClientProvider>
    </ThemeProvider>
  );
}
