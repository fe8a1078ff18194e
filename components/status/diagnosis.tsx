import type { ReactNode } from "react";
import type { Diagnosis, ErrorView, Ref } from "../../server/http/api-types.ts";
import { pathOf } from "../shell/paths.ts";
import { buttonClass } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Fact, Facts } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Callout } from "./callout.tsx";
import { errorLine, errorTrace, FoldedTrace } from "./error-detail.tsx";

function nameOf(ref: Ref): string {
  if (ref.kind === "execution") return ref.tab ?? `execution ${ref.id}`;
  return ref.kind === "node" ? "nodes" : ref.kind;
}

export function OpenLink({ to }: { to: Ref }): ReactNode {
  return (
    <Link href={pathOf(to)} scroll={to.kind !== "execution"} className={buttonClass("plain", true)}>
      Open {nameOf(to)}
    </Link>
  );
}

interface DiagnosisNoteProps {
  diagnosis: Diagnosis;
  /** The error that it speaks of. */
  error?: ErrorView | null;
  /** In place of the server's. */
  evidence?: Diagnosis["evidence"];
}

/** The server's sentence, its evidence and one next step. */
export function DiagnosisNote({ diagnosis, error, evidence = diagnosis.evidence }: DiagnosisNoteProps): ReactNode {
  const { tone, summary, next } = diagnosis;
  const details = [summary, ...evidence.map(({ label, value }) => `${label}: ${value}`), error && errorTrace(error)]
    .filter(Boolean)
    .join("\n");
  return (
    <section aria-label="Diagnosis">
      <Callout
        tone={tone}
        actions={
          <>
            {next.link && <OpenLink to={next.link} />}
            {(error || evidence.length > 0) && <CopyButton text={details}>Copy details</CopyButton>}
          </>
        }
      >
        <p className="font-semibold">{summary}</p>
        {error && !summary.includes(error.message) && <code className="whitespace-pre-wrap">{errorLine(error)}</code>}
        {evidence.length > 0 && (
          <Facts>
            {evidence.map(({ label, value }) => (
              <Fact key={label} label={label}>
                {value}
              </Fact>
            ))}
          </Facts>
        )}
        <Facts>
          <Fact label="Next">{next.text}</Fact>
        </Facts>
        {error && <FoldedTrace error={error} />}
      </Callout>
    </section>
  );
}
