import type { ReactNode } from "react";
import type { Fire, TriggerKey } from "../../server/http/api-types.ts";
import { paths } from "../shell/paths.ts";
import { Link } from "./link.tsx";
import { Absent, Muted } from "./text.tsx";

export function triggerName({ group, name }: TriggerKey): string {
  return group === "DEFAULT" ? name : `${group}/${name}`;
}

export function TriggerLink({ trigger }: { trigger: TriggerKey }): ReactNode {
  return <Link href={paths.trigger(trigger)}>{triggerName(trigger)}</Link>;
}

/** A task has no page of its own, so it leads to its fires. */
export function TargetLink({ target: { kind, name } }: { target: Fire["target"] }): ReactNode {
  return kind === "job" ? (
    <Link href={paths.job(name)}>{name}</Link>
  ) : (
    <>
      <Link href={paths.schedules({ tab: "fires", job: name })}>{name}</Link> <Muted>task</Muted>
    </>
  );
}

export function NodeLink({ id }: { id: string | null }): ReactNode {
  if (id === null) return <Absent />;
  return (
    <Link href={paths.nodes(id)} title={id}>
      <code>{id}</code>
    </Link>
  );
}

export function ExecutionLink({ id }: { id: number }): ReactNode {
  return <Link href={paths.execution(id)}>execution {id}</Link>;
}

export function InstanceLink({ id }: { id: number }): ReactNode {
  return <Link href={paths.instance(id)}>instance {id}</Link>;
}

/** An instance goes by its job and identifying parameters. */
export function InstanceName({ job, label }: { job: string; label: string }): ReactNode {
  return (
    <>
      {job} {label && <span className="font-mono font-normal text-[0.92em] text-muted">{label}</span>}
    </>
  );
}

export function CommaList({ items }: { items: { key: string | number; node: ReactNode }[] }): ReactNode {
  if (items.length === 0) return <Absent />;
  return items.map(({ key, node }, index) => (
    <span key={key}>
      {index > 0 && ", "}
      {node}
    </span>
  ));
}
