"use client";

import type { ReactNode } from "react";
import { DialogHost } from "../ui/dialog.tsx";
import { NoticeHost } from "../ui/notice.tsx";
import { SessionProvider } from "./session.tsx";
import { Shortcuts } from "./shortcuts.tsx";

/** What outlives a move from one screen to another. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  return (
    <SessionProvider>
      <NoticeHost>
        <DialogHost>
          <Shortcuts />
          {children}
        </DialogHost>
      </NoticeHost>
    </SessionProvider>
  );
}
