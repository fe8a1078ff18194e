import type { Diagnosis, Ref } from "../../insight/views/common.ts";
import { inert } from "./output.ts";
import { align } from "./table.ts";

/** Quoted for a POSIX shell, so that a stored name stays a name when the command is pasted. */
function shellWord(text: string): string {
  return /^[\w.:/@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function commandFor(action: string, subject: Ref): string | undefined {
  if (subject.kind === "execution") return `tidemark executions ${action} ${subject.id}`;
  if (subject.kind !== "trigger") return undefined;
  const group = subject.group === "DEFAULT" ? "" : ` --group ${shellWord(subject.group)}`;
  return `tidemark triggers ${action} ${shellWord(subject.name)}${group}`;
}

/** The sentence, its evidence, the next step, and the command that takes it. */
export function describeDiagnosis({ summary, evidence, next }: Diagnosis, subject: Ref, source?: string): string {
  const details = align(evidence.map(({ label, value }) => [label, value])).replace(/^/gm, "  ");
  const command = next.action && commandFor(next.action, subject);
  const onSource = source === undefined ? "" : ` --source ${shellWord(source)}`;
  const lines = [inert(summary), evidence.length > 0 && details, `Next: ${inert(next.text)}`];
  return [...lines, command && `  ${inert(command + onSource)}`].filter(Boolean).join("\n");
}
