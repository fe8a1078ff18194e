import { customType, pgSchema } from "drizzle-orm/pg-core";

/** Stands for the configured schema. Drizzle's dialect and the migrator put the real name in its place. */
export const SCHEMA_PLACEHOLDER = "$schema";

export const own = pgSchema(SCHEMA_PLACEHOLDER);

export const bytea = customType<{ data: Buffer }>({ dataType: () => "bytea" });
