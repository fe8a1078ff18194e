import { exportAudit, listAudit } from "../../insight/audit.ts";
import { listNodes } from "../../insight/nodes.ts";
import { showOverview } from "../../insight/overview.ts";
import { listProblems } from "../../insight/problems.ts";
import { search } from "../../insight/search.ts";
import { showSettings } from "../../insight/settings.ts";
import { drainNode } from "../../operations/nodes.ts";
import { previewPurge, purgeHistory } from "../../operations/purge.ts";
import type { systemEndpoints } from "../endpoints/system.ts";
import { asItems, type Handlers } from "./handler.ts";

export const systemHandlers: Handlers<typeof systemEndpoints> = {
  "GET /sources": ({ sources }) => asItems(sources.list()),
  "GET /overview": showOverview,
  "GET /problems": (call) => asItems(listProblems(call)),
  "GET /search": (call, { query }) => asItems(search(call, query.q)),
  "GET /nodes": listNodes,
  "POST /nodes/{id}/drain": (call, { params, body }) => drainNode(call, { ...body, ...params }),
  "GET /audit": (call, { query }) => listAudit(call, query),
  "GET /audit.csv": (call, { query }) => exportAudit(call, query),
  "GET /purge": previewPurge,
  "POST /purge": (call, { body }) => purgeHistory(call, body),
  "GET /settings": ({ reads, config }) => showSettings(reads, config),
};
