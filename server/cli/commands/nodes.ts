import type { Command } from "commander";
import { apiAction } from "../local-api.ts";
import { reasonOption } from "../options.ts";
import { type SourceChoice, sourceOption } from "../source-choice.ts";
import { ago } from "../terminal/format.ts";
import { printResult } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";

export function register(program: Command): void {
  const nodes = program.command("nodes").description("list and drain the cluster's nodes");

  apiAction<SourceChoice>(
    nodes.command("list").description("list live nodes, and the latest that ended").addOption(sourceOption()),
    async (api, options) => {
      const list = await api.call("GET /nodes", { query: { source: options.source } });
      printList(options, list, {
        ID: (node) => node.id,
        ROLE: (node) => node.role,
        STATE: (node) => node.state,
        HOST: (node) => node.host,
        PID: (node) => node.pid,
        VERSION: (node) => node.version,
        HEARTBEAT: (node) => ago(node.heartbeatAt, list.now),
        EXECUTIONS: (node) => node.executions.map(({ id }) => id).join(","),
      });
    },
  );

  apiAction<{ reason?: string }, [string]>(
    nodes
      .command("drain")
      .description("have a node hand its work over and take no more")
      .argument("<id>")
      .addOption(reasonOption()),
    async (api, { json, reason }, id) => {
      const result = await api.call("POST /nodes/{id}/drain", { params: { id }, body: { reason } });
      printResult({ json }, result, `Node ${id} is draining.`);
    },
  );
}
