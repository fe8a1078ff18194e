// Whether an open incident is over.
import type { Alert } from "../insight/config.ts";
import { loadExecutionRows } from "../insight/execution-facts.ts";
import type { Situation } from "../insight/problems.ts";
import { targetOfRef } from "../insight/refs.ts";
import type { Source } from "../insight/source.ts";
import { isRunning } from "../insight/step-facts.ts";
import type { Trouble } from "./trouble.ts";

export interface Incident {
  key: string;
  topic: string;
  alert: Alert;
}

export interface Ending {
  incident: Incident;
  /** What to say if it ended well. One that was abandoned or purged ends without a word. */
  recovery: string | undefined;
}

export async function findEndings(
  source: Source,
  open: Incident[],
  situation: Situation,
  troubles: Trouble[],
): Promise<Ending[]> {
  const ids = open.flatMap(({ alert: { subject } }) => (subject.kind === "execution" ? subject.id : []));
  const executions = new Map((await loadExecutionRows(source, ids)).map((row) => [row.id, row]));
  const triggers = new Map(
    situation.triggers.map((trigger) => [targetOfRef({ kind: "trigger", ...trigger }), trigger]),
  );
  const lasting = new Set(troubles.map(({ topic }) => topic));
  const unwell = new Set(situation.problems.map(({ subject }) => targetOfRef(subject)));

  return open.flatMap((incident): Ending[] => {
    const { kind, subject } = incident.alert;
    const ended = (recovery: string | false): Ending[] => [{ incident, recovery: recovery || undefined }];
    const target = targetOfRef(subject);
    if (kind === "recovered") return ended(false);
    if (subject.kind === "execution") {
      const run = executions.get(subject.id);
      if (!run || run.latestStatus === "ABANDONED") return ended(false);
      if (run.latestStatus === "COMPLETED") return ended(`Instance ${run.instanceId} has completed.`);
      if (kind === "failed" || lasting.has(incident.topic)) return [];
      if (!isRunning({ status: run.latestStatus })) return ended(false);
      return unwell.has(target) ? [] : ended(`Execution ${run.latestId} is moving.`);
    }
    const trigger = triggers.get(target);
    if (kind === "failed" || kind === "slot") {
      if (trigger?.fires[0]?.outcome === "succeeded") return ended("Its latest fire succeeded.");
      return lasting.has(incident.topic) ? [] : ended(false);
    }
    // A run in progress hides the want of a success without making up for it.
    const running =
      trigger?.state === "BLOCKED" || isRunning({ status: trigger?.fires[0]?.execution?.status ?? "UNKNOWN" });
    if (lasting.has(incident.topic) || (kind === "no-success" && running)) return [];
    return ended(!unwell.has(target) && !trigger?.pause && "It is back to normal.");
  });
}
