import { createContext, type ReactNode, use, useState } from "react";
import { useTimeout } from "usehooks-ts";

const SHOWN_MS = 6000;
const NoticeContext = createContext<(text: string) => void>(() => {});

/** Says how a request went. The screen shows what came of it, so the notice needs no controls. */
export function NoticeHost({ children }: { children: ReactNode }): ReactNode {
  const [text, setText] = useState("");
  useTimeout(() => setText(""), text ? SHOWN_MS : null);
  return (
    <NoticeContext value={setText}>
      {children}
      <div aria-live="polite" className="pointer-events-none fixed right-4 bottom-4 z-30 ml-4">
        {text && (
          <p role="status" className="wrap-anywhere rounded-sm bg-ink px-3 py-2 text-page shadow-overlay">
            {text}
          </p>
        )}
      </div>
    </NoticeContext>
  );
}

export function useNotice(): (text: string) => void {
  return use(NoticeContext);
}
