import { type Command, Option } from "commander";
import { DEFAULT_GROUP } from "../../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import type { TriggerKey } from "../../insight/views/common.ts";
import { FireOutcome, type TriggerDefinition, TriggerState } from "../../insight/views/scheduler.ts";
import { backfillTrigger, previewBackfill } from "../../operations/fires.ts";
import { apiAction, type LocalApi } from "../local-api.ts";
import { limitOption, parseJson, reasonOption, wholeNumber } from "../options.ts";
import { type SourceChoice, sourceOption } from "../source-choice.ts";
import { NO_WORKER } from "../terminal/execution.ts";
import { count, time } from "../terminal/format.ts";
import { printResult } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";
import { describeTrigger, FIRE_COLUMNS, TRIGGER_COLUMNS } from "../terminal/trigger.ts";

type Name = [name: string];

interface Options extends SourceChoice {
  json?: boolean;
  group?: string;
  reason?: string;
}

function onTrigger(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--group <group>", "the trigger's group");
}

function keyOf({ group = DEFAULT_GROUP }: Options, name: string): TriggerKey {
  return { group, name };
}

/** The part of a request that says which trigger. */
function addressOf(options: Options, name: string): { params: TriggerKey; query: SourceChoice } {
  return { params: keyOf(options, name), query: { source: options.source } };
}

async function show(api: LocalApi, options: Options, name: string): Promise<void> {
  const trigger = await api.call("GET /triggers/{group}/{name}", addressOf(options, name));
  printResult(options, trigger, describeTrigger(trigger, options.source));
}

async function printState(api: LocalApi, options: Options, name: string): Promise<void> {
  const trigger = await api.call("GET /triggers/{group}/{name}", addressOf(options, name));
  const next = trigger.nextFireAt && !trigger.pause ? ` It fires next at ${time(trigger.nextFireAt)}.` : "";
  printResult(options, trigger, `Trigger ${name} is ${trigger.state}.${next}`);
}

async function printQueued(api: LocalApi, options: Options, result: unknown, words: string): Promise<void> {
  const waits = options.source === undefined && !(await api.hasWorker());
  printResult(options, result, waits ? `${words} ${NO_WORKER}` : words);
}

function addViews(triggers: Command): void {
  apiAction<Options & { state?: TriggerState; job?: string; limit: number }>(
    onTrigger(triggers, "list", "list triggers by group and name")
      .addOption(new Option("--state <state>", "only those in this state").choices(TriggerState.options))
      .option("--job <name>", "only this job's or task's")
      .addOption(limitOption(200))
      .addOption(sourceOption()),
    async (api, { json, source, group, state, job, limit }) =>
      printList(
        { json },
        await api.list("GET /triggers", { query: { source, group, state, job, limit } }),
        TRIGGER_COLUMNS,
      ),
  );

  apiAction(
    onTrigger(triggers, "show <name>", "show a trigger, its diagnosis and its next times").addOption(sourceOption()),
    show,
  );

  apiAction<Options & { outcome?: FireOutcome; limit: number }, [string?]>(
    onTrigger(triggers, "fires [name]", "list fires and missed slots, newest first")
      .addOption(new Option("--outcome <outcome>", "only these").choices(FireOutcome.options))
      .addOption(limitOption(20)),
    async (api, { json, group, outcome, limit }, name) => {
      const query = { group, ...(name && keyOf({ group }, name)), outcome, limit };
      printList({ json }, await api.list("GET /fires", { query }), FIRE_COLUMNS);
    },
  );
}

function addPausing(triggers: Command): void {
  for (const [verb, done] of [
    ["pause", "Paused"],
    ["resume", "Resumed"],
  ] as const) {
    apiAction<Options & { all?: boolean }, [string?]>(
      onTrigger(triggers, `${verb} [name]`, `${verb} a trigger, a whole --group, or --all`)
        .option("--all", `${verb} all scheduling`)
        .addOption(reasonOption())
        .addOption(sourceOption()),
      async (api, options, name) => {
        const { source, group, all, reason } = options;
        if (Boolean(all) === (name !== undefined || group !== undefined)) {
          throw new TidemarkError(
            "invalid",
            "INVALID_OPTION",
            `Say what to ${verb}: a trigger's name, a --group, or --all.`,
          );
        }
        if (name !== undefined) {
          await api.call(`POST /triggers/{group}/{name}/${verb}`, { ...addressOf(options, name), body: { reason } });
          return printState(api, options, name);
        }
        const result = await api.call(`POST /scheduler/${verb}`, { query: { source }, body: { group, reason } });
        printResult(
          options,
          result,
          `${done} ${all ? "all scheduling" : `group ${group}`}. Triggers affected: ${count(result.triggers)}.`,
        );
      },
    );
  }

  apiAction<Options, Name>(
    onTrigger(triggers, "reset <name>", "free a trigger that is in ERROR").addOption(reasonOption()),
    async (api, options, name) => {
      const request = { params: keyOf(options, name), body: { reason: options.reason } };
      await api.call("POST /triggers/{group}/{name}/reset", request);
      await printState(api, options, name);
    },
  );
}

function addFiring(triggers: Command): void {
  apiAction<Options, Name>(
    onTrigger(triggers, "fire <name>", "fire a trigger now, outside its schedule")
      .addOption(reasonOption())
      .addOption(sourceOption()),
    async (api, options, name) => {
      const request = { ...addressOf(options, name), body: { reason: options.reason } };
      const result = await api.call("POST /triggers/{group}/{name}/fire", request);
      await printQueued(api, options, result, `A fire of ${name} is queued.`);
    },
  );

  apiAction<Options & { from: string; to: string; dryRun?: boolean }, Name>(
    onTrigger(triggers, "backfill <name>", "fire each slot of a past range; completed instances are left alone")
      .requiredOption("--from <time>", "the first day in the trigger's zone, or a time with its offset")
      .requiredOption("--to <time>", "the last, included")
      .option("--dry-run", "only list the slots")
      .addOption(reasonOption()),
    async (api, options, name) => {
      const range = { ...keyOf(options, name), from: options.from, to: options.to };
      if (options.dryRun) {
        const { slots } = await previewBackfill(api.context, range);
        return printList(
          options,
          { items: slots },
          {
            SLOT: (slot) => time(slot.scheduledAt),
            WOULD: (slot) => (slot.done ? "be left alone" : "fire"),
            EXECUTION: (slot) => slot.executionId,
          },
        );
      }
      const result = await backfillTrigger(api.context, { ...range, reason: options.reason });
      await printQueued(api, options, result, `A backfill of ${name} is queued. Slots: ${count(result.slots)}.`);
    },
  );

  apiAction<Options, [number]>(
    triggers
      .command("rerun")
      .description("run a failed or lost fire again")
      .argument("<id>", "the fire's id", wholeNumber(0))
      .addOption(reasonOption()),
    async (api, options, id) => {
      const result = await api.call("POST /fires/{id}/rerun", { params: { id }, body: { reason: options.reason } });
      await printQueued(api, options, result, `Fire ${id} is queued again.`);
    },
  );
}

function addEditing(triggers: Command): void {
  const definition = 'JSON, such as \'{"job": "import-orders", "cron": "30 2 * * *"}\'';
  type Defined = [name: string, definition: Partial<TriggerDefinition>];

  apiAction<Options, Defined>(
    onTrigger(triggers, "create <name>", "create a trigger at run time")
      .argument("<options>", definition, parseJson)
      .addOption(reasonOption()),
    async (api, options, name, given) => {
      const trigger = { ...given, ...keyOf({ group: options.group ?? given?.group }, name) };
      await api.call("POST /triggers", { body: { trigger, reason: options.reason } });
      await printState(api, { ...options, group: trigger.group }, name);
    },
  );

  apiAction<Options, Defined>(
    onTrigger(triggers, "edit <name>", "change some options of a run-time trigger; null removes one")
      .argument("<options>", definition, parseJson)
      .addOption(reasonOption()),
    async (api, options, name, changes) => {
      const params = keyOf(options, name);
      const before = await api.call("GET /triggers/{group}/{name}", { params });
      const merged = Object.entries({ ...before.definition, ...changes }).filter(([, value]) => value !== null);
      const body = { trigger: { ...Object.fromEntries(merged), ...params }, reason: options.reason };
      await api.call("PUT /triggers/{group}/{name}", { params, body });
      await printState(api, options, name);
    },
  );

  apiAction<Options, Name>(
    onTrigger(triggers, "delete <name>", "delete a run-time trigger").addOption(reasonOption()),
    async (api, options, name) => {
      const params = keyOf(options, name);
      await api.call("DELETE /triggers/{group}/{name}", { params, body: { reason: options.reason } });
      printResult(options, params, `Deleted trigger ${name}.`);
    },
  );
}

export function register(program: Command): void {
  const triggers = program.command("triggers").description("list, pause, fire, backfill and edit triggers");
  for (const add of [addViews, addPausing, addFiring, addEditing]) add(triggers);
}
