import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTimeout } from "usehooks-ts";
import { Button } from "./button.tsx";

/** Also works over plain HTTP, where browsers withhold the clipboard API. */
export function CopyButton({ text, children }: { text: string; children: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useTimeout(() => setCopied(false), copied ? 2000 : null);
  return (
    <Button small onClick={async () => setCopied(await copy(text))}>
      {copied ? <Check /> : <Copy />}
      <span aria-live="polite">{copied ? "Copied" : children}</span>
    </Button>
  );
}
