import type { ReactNode } from "react";
import type { ErrorView } from "../../server/http/api-types.ts";
import { CopyButton } from "../ui/copy.tsx";
import { CodeBlock, Disclosure } from "../ui/layout.tsx";

export function errorLine({ name, code, message }: ErrorView): string {
  return `${name}${code ? ` ${code}` : ""}: ${message}`;
}

function errorTrace(error: ErrorView): string {
  return [errorLine(error), error.stack, error.cause && `Caused by ${errorTrace(error.cause)}`]
    .filter(Boolean)
    .join("\n");
}

/** The message first, with its causes and stack folded. */
export function ErrorDetail({ error }: { error: ErrorView }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1 border-b py-2">
      <div className="flex items-start justify-between gap-4">
        <code className="wrap-anywhere whitespace-pre-wrap py-0.5 text-bad">{errorLine(error)}</code>
        <CopyButton text={errorTrace(error)}>Copy error</CopyButton>
      </div>
      {(error.stack || error.cause) && (
        <Disclosure summary={error.cause ? "Causes and stack" : "Stack"}>
          <CodeBlock label="Stack">{errorTrace(error)}</CodeBlock>
        </Disclosure>
      )}
    </div>
  );
}
