import { labelOf, loadExecutionRows } from "./execution-facts.ts";
import { parseId } from "./execution-search.ts";
import { instanceName } from "./execution-summary.ts";
import { jobNames } from "./job-names.ts";
import { loadNodes, nodeState } from "./node-facts.ts";
import { triggerTitle } from "./refs.ts";
import type { Reader, Source } from "./source.ts";
import { loadTriggers, scheduleView, triggerMatches } from "./trigger-facts.ts";
import type { SearchHit } from "./views/batch.ts";

const PER_KIND = 8;

async function hitsById(source: Source, id: number): Promise<SearchHit[]> {
  const [ofInstance] = await source.read<{ id: number | null }>`
    select max(job_execution_id) as id from ${source.tables.executions} e where job_instance_id = ${id}`;
  const latestId = ofInstance?.id ?? id;
  const rows = await loadExecutionRows(source, [id, latestId]);
  return (["execution", "instance"] as const).flatMap((kind) => {
    const row = rows.find((each) =>
      kind === "execution" ? each.id === id : each.id === latestId && each.instanceId === id,
    );
    if (!row) return [];
    const title = instanceName({ job: row.job, label: labelOf(row.params) });
    return { ref: { kind, id }, title, detail: `${kind} ${id}, ${row.status}` };
  });
}

/** What a name or an id may stand for. */
export async function search(reader: Reader, text: string): Promise<SearchHit[]> {
  const { source } = reader;
  const part = text.trim().toLowerCase();
  const id = parseId(part);
  const [byId, jobs, triggers, nodes] = await Promise.all([
    id === undefined ? [] : hitsById(source, id),
    jobNames(reader),
    loadTriggers(source, { where: triggerMatches(source, part), limit: PER_KIND }),
    loadNodes(source),
  ]);
  const matching = <Item>(items: Item[], nameOf: (item: Item) => string): Item[] =>
    items.filter((item) => nameOf(item).toLowerCase().includes(part)).slice(0, PER_KIND);
  return [
    ...byId,
    ...matching(jobs, String).map((name): SearchHit => ({ ref: { kind: "job", name }, title: name, detail: "job" })),
    ...triggers.map((facts): SearchHit => {
      const ref = { kind: "trigger", group: facts.group, name: facts.name } as const;
      return { ref, title: triggerTitle(facts), detail: scheduleView(facts).words };
    }),
    ...matching(nodes, (node) => node.id).map(
      (node): SearchHit => ({ ref: { kind: "node", id: node.id }, title: node.id, detail: `node, ${nodeState(node)}` }),
    ),
  ];
}
