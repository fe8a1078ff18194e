/** Partitions are step rows named as in Spring Batch. The pattern means the same to JavaScript and to PostgreSQL. */
export const PARTITION_SUFFIX = /:partition[0-9]+$/;

/** Without `index`, what the names of all the step's partitions begin with. */
export function partitionName(step: string, index?: number): string {
  return `${step}:partition${index ?? ""}`;
}

/** The partitioned step's name for a partition, and any other step's own. */
export function withoutPartition(name: string): string {
  return name.replace(PARTITION_SUFFIX, "");
}
