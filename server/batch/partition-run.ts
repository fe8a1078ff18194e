import { asMember } from "../../db/fence.ts";
import { notify } from "../../db/notifications.ts";
import { throughOutage } from "../../db/outage.ts";
import { parseOptions } from "../../lib/options.ts";
import { runChunks } from "./chunk-step.ts";
import type { Run } from "./engine.ts";
import { interruptPartition } from "./interrupt.ts";
import type { PartitionedDefinition } from "./job.ts";
import { HANDED_OVER } from "./rules.ts";
import { RunningStep } from "./running-step.ts";
import { readerOption } from "./step-options.ts";
import type { StoredStep } from "./step-rows.ts";

/** Runs one partition that this node has claimed, to its end or its hand-over. */
export async function runPartition(run: Run, { settings }: PartitionedDefinition, stored: StoredStep): Promise<void> {
  const { database, member } = run.engine;
  const outcome = await new RunningStep(run, stored).drive(async (step) => {
    const reader = parseOptions(
      readerOption,
      settings.reader(stored.context.value ?? null),
      `Step "${stored.name}": reader`,
    );
    await runChunks(step, { ...settings, reader });
  }, {});
  await run.log.flush();
  if (outcome.status === "STOPPED" && outcome.open) {
    await throughOutage(run.control.signal, () =>
      asMember(database, { nodeId: member.id }, (store) =>
        interruptPartition(store, stored.id, { cause: "handover", holder: member.id, message: HANDED_OVER }),
      ),
    );
  } else {
    // Only a shortcut: the `partition` step polls too.
    await notify(database, "ended").catch(() => {});
  }
}
