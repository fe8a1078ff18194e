import { type Command, Option } from "commander";
import { AuditEntryView } from "../../insight/views/system.ts";
import { apiAction } from "../local-api.ts";
import { limitOption } from "../options.ts";
import { time } from "../terminal/format.ts";
import { printList } from "../terminal/table.ts";

interface AuditOptions {
  actor?: string;
  action?: string;
  target?: string;
  outcome?: AuditEntryView["outcome"];
  csv?: boolean;
  limit: number;
}

export function register(program: Command): void {
  apiAction<AuditOptions>(
    program
      .command("audit")
      .description("list actions, refusals and recoveries, newest first")
      .option("--actor <name>", "only this user's")
      .option("--action <action>", "such as execution.stop")
      .option("--target <target>", "such as execution:88")
      .addOption(new Option("--outcome <outcome>", "only these").choices(AuditEntryView.shape.outcome.options))
      .option("--csv", "export them all")
      .addOption(limitOption(50)),
    async (api, { json, csv, limit, actor, action, target, outcome }) => {
      const query = { actor, action, target, outcome };
      if (csv) return api.export("GET /audit.csv", { query });
      printList({ json }, await api.list("GET /audit", { query: { ...query, limit } }), {
        TIME: (entry) => time(entry.at),
        ACTOR: (entry) => entry.actor,
        ACTION: (entry) => entry.action,
        TARGET: (entry) => entry.target,
        OUTCOME: (entry) => entry.outcome,
        REASON: (entry) => entry.reason,
      });
    },
  );
}
