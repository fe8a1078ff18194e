import type { ReactNode } from "react";
import type { Parameter } from "../../server/http/api-types.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Absent, Muted } from "../ui/text.tsx";

const COLUMNS: Column<Parameter>[] = [
  { header: "Name", phone: "title", fill: 22, cell: ({ name }) => <code title={name}>{name}</code> },
  {
    header: "Value",
    phone: "detail",
    wrap: true,
    cell: ({ value }) => (value === null ? <Absent /> : <code>{value}</code>),
  },
  {
    header: "Type",
    fill: 16,
    cell: ({ type }) => (
      <span title={type} className="text-muted">
        {type.replace(/^java\.\w+\./, "")}
      </span>
    ),
  },
  {
    header: "Identity",
    phone: "end",
    fill: 18,
    cell: ({ identifying }) => (identifying ? <b>identifying</b> : <Muted>not identifying</Muted>),
  },
];

export function Parameters({ params }: { params: Parameter[] }): ReactNode {
  return (
    <DataTable
      label="Parameters"
      columns={COLUMNS}
      rows={params.toSorted((a, b) => Number(b.identifying) - Number(a.identifying))}
      keyOf={({ name }) => name}
      empty="It has no parameters."
    />
  );
}
