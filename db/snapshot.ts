import { readFile } from "node:fs/promises";
import { packagePath } from "../lib/package.ts";
import { migrations } from "./scripts.ts";

/** The part of drizzle-kit's record of the schema that is read here. */
export interface SnapshotTable {
  name: string;
  columns: Record<string, { name: string; type: string; notNull: boolean; primaryKey: boolean }>;
  foreignKeys: object;
  compositePrimaryKeys: object;
  uniqueConstraints: object;
}

interface Snapshot {
  tables: Record<string, SnapshotTable>;
  sequences: Record<string, { name: string }>;
}

/** Tidemark's tables and sequences, which may share their schema with others. */
export async function ownRelations(): Promise<{ tables: Record<string, SnapshotTable>; sequences: string[] }> {
  const newest = migrations.at(-1)?.name.replace(/_.*/, "_snapshot.json") ?? "";
  const snapshot: Snapshot = JSON.parse(await readFile(packagePath("db/migrations/meta", newest), "utf8"));
  return {
    tables: Object.fromEntries(Object.values(snapshot.tables).map((table) => [table.name, table])),
    sequences: Object.values(snapshot.sequences).map(({ name }) => name),
  };
}
