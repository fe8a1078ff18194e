import { once } from "node:events";
import type { Command } from "commander";
import type { Database } from "../../db/database.ts";
import { type ErrorKind, TidemarkError } from "../../lib/errors.ts";
import type { Api, ApiError, Page } from "../http/api-types.ts";
import { MAX_PAGE } from "../http/endpoints/endpoint.ts";
import { callApi } from "../http/local.ts";
import type { OperationContext } from "../operations/perform.ts";
import { CLI_ACTOR } from "./actor.ts";
import type { GlobalOptions } from "./options.ts";
import { loadProject, type Project, withDatabase } from "./project.ts";
import { textLogger } from "./terminal/logger.ts";
import { inertLines } from "./terminal/output.ts";

type Input<Route extends keyof Api> = Partial<Omit<Api[Route], "response">>;
type PagedRoute = { [R in keyof Api]: Api[R]["response"] extends { nextCursor: unknown } ? R : never }[keyof Api];
type Values = Record<string, string | number | undefined>;

const KINDS: Record<number, ErrorKind> = { 400: "invalid", 404: "not-found", 409: "refused" };

function pathOf(template: string, params: Values = {}, query: Values = {}): string {
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/**
 * The JSON API, called in this process with no server or login. Commands go through it, so that they have the
 * console's checks and limits, and `--json` has the API's shapes.
 */
export class LocalApi {
  readonly project: Project;
  readonly database: Database;

  constructor(project: Project, database: Database) {
    this.project = project;
    this.database = database;
  }

  /** For the operations that have no route. */
  get context(): OperationContext {
    return { database: this.database, config: this.project.config, actor: CLI_ACTOR };
  }

  async send(method: string, path: string, body: unknown): Promise<Response> {
    const logger = textLogger(this.project.options.logLevel ?? "warn");
    const response = await callApi({ ...this.context, logger }, method, path, body);
    if (response.ok) return response;
    const { error } = (await response.json()) as ApiError;
    throw new TidemarkError(KINDS[response.status] ?? "failed", error.code as Uppercase<string>, error.message);
  }

  #send<Route extends keyof Api>(route: Route, { params, query, body }: Input<Route>): Promise<Response> {
    const [method = "", template = ""] = route.split(" ");
    return this.send(method, pathOf(template, params as Values, query as Values), body);
  }

  async call<Route extends keyof Api>(route: Route, input: Input<Route> = {}): Promise<Api[Route]["response"]> {
    return (await this.#send(route, input)).json();
  }

  /** Follows the cursor until `query.limit` rows are read. */
  async list<Route extends PagedRoute>(route: Route, input: Input<Route>): Promise<Api[Route]["response"]> {
    const { limit } = input.query as { limit: number };
    const items: unknown[] = [];
    for (let cursor: string | undefined; ; ) {
      const query = { ...input.query, cursor, limit: Math.min(limit - items.length, MAX_PAGE) };
      const page = (await this.call(route, { ...input, query })) as Page<unknown>;
      items.push(...page.items);
      if (page.nextCursor === null || items.length >= limit) return { ...page, items } as Api[Route]["response"];
      cursor = page.nextCursor;
    }
  }

  async export<Route extends Extract<keyof Api, `${string}.csv`>>(route: Route, input: Input<Route>): Promise<void> {
    await printBody(await this.#send(route, input));
  }

  /** Whether a node is running that would take `job`, or any work. */
  async hasWorker(job?: string): Promise<boolean> {
    const { items } = await this.call("GET /nodes");
    return items.some(
      ({ role, state, jobs }) => role === "worker" && state === "alive" && (!job || jobs.includes(job)),
    );
  }
}

/** Streams a body to stdout: as it is into a file or a pipe, and inert onto a terminal. */
export async function printBody({ body }: Response): Promise<void> {
  for await (const text of body?.pipeThrough(new TextDecoderStream("utf-8", { ignoreBOM: true })) ?? []) {
    if (process.stdout.write(process.stdout.isTTY ? inertLines(text) : text)) continue;
    if (process.stdout.destroyed || !(await once(process.stdout, "drain").catch(() => false))) return;
  }
}

/** Gives `command` an action that runs with the project's database open. */
export function apiAction<Options = object, Arguments extends unknown[] = []>(
  command: Command,
  act: (api: LocalApi, options: Options & GlobalOptions, ...args: Arguments) => Promise<void>,
): void {
  command.action(async () => {
    const options = command.optsWithGlobals() as Options & GlobalOptions;
    const project = await loadProject(options);
    const args = command.processedArgs as Arguments;
    await withDatabase(project, (database) => act(new LocalApi(project, database), options, ...args));
  });
}
