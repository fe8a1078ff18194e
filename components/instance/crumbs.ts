import { paths } from "../shell/paths.ts";
import type { Crumb } from "../shell/screen.tsx";

export function instanceCrumbs({ job, label, id }: { job: string; label: string; id: number }): Crumb[] {
  return [
    { label: job, href: paths.job(job) },
    { label: label || `instance ${id}`, href: paths.instance(id) },
  ];
}
