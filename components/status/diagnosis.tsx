import type { ReactNode } from "react";
import type { Diagnosis, Ref } from "../../server/http/api-types.ts";
import { pathOf } from "../shell/paths.ts";
import { buttonClass } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Fact, Facts } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Callout } from "./callout.tsx";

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

/** The server's sentence, its evidence and one next step. `children` is further detail. */
export function DiagnosisNote({ diagnosis, children }: { diagnosis: Diagnosis; children?: ReactNode }): ReactNode {
  const { tone, summary, evidence, next } = diagnosis;
  const details = [summary, ...evidence.map(({ label, value }) => `${label}: ${value}`)].join("\n");
  return (
    <section aria-label="Diagnosis">
      <Callout
        tone={tone}
        actions={
          <>
            {next.link && <OpenLink to={next.link} />}
            {evidence.length > 0 && <CopyButton text={details}>Copy details</CopyButton>}
          </>
        }
      >
        <p className="font-semibold">{summary}</p>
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
        {children}
      </Callout>
    </section>
  );
}
