import type { ReactNode } from "react";
import type { ErrorView } from "../../server/http/api-types.ts";
import { CopyButton } from "../ui/copy.tsx";
import { CodeBlock, Disclosure } from "../ui/layout.tsx";
import { Callout } from "./callout.tsx";

export function errorLine({ name, code, message }: ErrorView): string {
  return name === "TidemarkError" ? message : `${name}${code ? ` ${code}` : ""}: ${message}`;
}

export function errorTrace(error: ErrorView): string {
  return [errorLine(error), error.stack, error.cause && `Caused by ${errorTrace(error.cause)}`]
    .filter(Boolean)
    .join("\n");
}

export function FoldedTrace({ error }: { error: ErrorView }): ReactNode {
  return (
    <Disclosure summary={error.cause ? "Causes and stack" : "Stack"}>
      <CodeBlock label="Stack">{errorTrace(error)}</CodeBlock>
    </Disclosure>
  );
}

/** An error that no diagnosis speaks for: the message and its place first, with causes and stack folded. */
export function ErrorNote({ error, place = error.at }: { error: ErrorView; place?: string | undefined }): ReactNode {
  return (
    <Callout tone="bad" actions={<CopyButton text={errorTrace(error)}>Copy error</CopyButton>}>
      <p className="whitespace-pre-wrap font-semibold">{errorLine(error)}</p>
      {place && <p>In {place}</p>}
      <FoldedTrace error={error} />
    </Callout>
  );
}
