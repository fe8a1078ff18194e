import type { Context } from "hono";
import type { z } from "zod";
import type { Store } from "../../../db/store.ts";
import type { Reader } from "../../insight/source.ts";
import type { Sources } from "../../insight/sources.ts";
import type { OperationContext } from "../../operations/perform.ts";
import type { Caller } from "../auth.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";

/** Serves both as a read model's `Reader` and as an operation's context. */
export interface Call extends Reader, OperationContext, Caller {
  /** Tidemark's own database, through the pool for reads. */
  reads: Store;
  sources: Sources;
  http: Context;
}

type Parsed<E, Part extends string> = E extends Record<Part, infer Schema> ? z.output<Schema> : undefined;

type Answer<Response> = Response extends "csv"
  ? AsyncGenerator<string>
  : string extends keyof z.output<Response>
    ? Promise<unknown>
    : Promise<z.output<Response>>;

/** A handler only calls a read model or an operation, so that the command line can do whatever it does. */
export type Handlers<Table extends Record<string, Endpoint>> = {
  [Route in keyof Table]: (
    call: Table[Route]["role"] extends "anyone" ? Pick<Call, "database" | "config" | "http"> : Call,
    request: { [Part in "params" | "query" | "body"]: Parsed<Table[Route], Part> },
  ) => Answer<Table[Route]["response"]>;
};

export async function asItems<Item>(items: Promise<Item[]>): Promise<{ items: Item[] }> {
  return { items: await items };
}
