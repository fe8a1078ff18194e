import { z } from "zod";
import { SearchHit } from "../../insight/views/batch.ts";
import { pageOf, Time } from "../../insight/views/common.ts";
import {
  AuditEntryView,
  NodeView,
  Overview,
  Problem,
  Settings,
  SourceView,
  Takeover,
} from "../../insight/views/system.ts";
import { actionBody, done, type Endpoints, fromSource, name, paged, source, text } from "./endpoint.ts";

const auditFilters = {
  actor: name.optional(),
  action: name.optional().describe("Such as `execution.stop`"),
  target: text(500).optional().describe("Such as `execution:88`"),
  outcome: AuditEntryView.shape.outcome.optional(),
};

const purged = z.object({ items: z.array(z.object({ kind: z.string(), before: Time.nullable(), rows: z.int() })) });

export const systemEndpoints = {
  "GET /sources": {
    summary: "List the databases that can be shown. The first is the default",
    role: "viewer",
    response: z.object({ items: z.array(SourceView) }),
  },
  "GET /overview": {
    shared: true,
    summary: "Show what needs attention",
    role: "viewer",
    query: source,
    response: Overview,
  },
  "GET /problems": {
    shared: true,
    summary: "List open problems, worst first",
    role: "viewer",
    query: source,
    response: z.object({ items: z.array(Problem) }),
  },
  "GET /search": {
    summary: "Find a job, trigger or node by name, or an execution or instance by id",
    role: "viewer",
    query: z.strictObject({ ...fromSource, q: name }),
    response: z.object({ items: z.array(SearchHit) }),
  },
  "GET /nodes": {
    summary: "List live nodes, the latest that ended, and takeovers",
    role: "viewer",
    query: source,
    response: z.object({ items: z.array(NodeView), takeovers: z.array(Takeover) }),
  },
  "POST /nodes/{id}/drain": {
    summary: "Have a node hand its work over and take no more",
    role: "operator",
    params: z.object({ id: name }),
    body: actionBody,
    response: done,
  },
  "GET /audit": {
    summary: "List audit entries, newest first",
    role: "viewer",
    query: z.strictObject({ ...paged, ...auditFilters }),
    response: pageOf(AuditEntryView),
  },
  "GET /audit.csv": {
    summary: "Export audit entries",
    role: "viewer",
    query: z.strictObject({ ...fromSource, ...auditFilters }),
    response: "csv",
  },
  "GET /purge": { summary: "Count the history that is past its retention", role: "admin", response: purged },
  "POST /purge": { summary: "Remove that history now", role: "admin", body: actionBody, response: purged },
  "GET /settings": { summary: "Show how Tidemark is set up", role: "admin", response: Settings },
} as const satisfies Endpoints;
