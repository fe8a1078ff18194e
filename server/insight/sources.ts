import { setTimeout as sleep } from "node:timers/promises";
import { TidemarkError } from "../../lib/errors.ts";
import type { Config } from "../config.ts";
import type { AttachedSource, Attachment } from "./attached/source.ts";
import type { SourceSettings } from "./config.ts";
import type { Reader, Source } from "./source.ts";
import type { SourceView } from "./views/system.ts";

/** A source, and the definitions and limits that apply to it. */
export type Opened = Pick<Reader, "source" | "config">;

/** How long a list of sources waits for a database that does not answer. */
const PATIENCE_MS = 2000;
/** Quartz's default. The real one is not stored. */
const QUARTZ_MISFIRE_THRESHOLD_MS = 60_000;

/** Tidemark's own database and the attached ones. Each of those is opened at its first use, and again after a failure. */
export class Sources {
  readonly #own: Source | undefined;
  readonly #config: Config;
  readonly #attachments = new Map<string, Promise<Attachment>>();
  /** Of databases. One that holds several schedulers yields several sources. */
  readonly names: string[];

  /** Without `own`, only the attached sources are shown. */
  constructor(own: Source | undefined, config: Config) {
    this.#own = own;
    this.#config = config;
    this.names = [...(own ? [own.name] : []), ...Object.keys(config.sources)];
  }

  #attach(name: string, settings: SourceSettings): Promise<Attachment> {
    const known = this.#attachments.get(name);
    if (known) return known;
    const opening = import("./attached/source.ts").then(({ attach }) => attach(name, settings));
    this.#attachments.set(name, opening);
    opening.catch(() => this.#attachments.delete(name));
    return opening;
  }

  /** The sources in one of `names`. A Java job has nothing to do with one of the same name in the config. */
  async open(name: string): Promise<Opened[]> {
    const config = this.#config;
    if (name === this.#own?.name) return [{ source: this.#own, config }];
    const settings = this.names.includes(name) ? config.sources[name] : undefined;
    if (!settings) return [];
    const { sources } = await this.#attach(name, settings);
    return sources.map((source) => {
      const successWithinMs = source.view.batch ? settings.successWithinMs : {};
      const monitoring = {
        ...config.monitoring,
        successWithinMs,
        stallAfterMs: settings.stallAfterMs ?? config.monitoring.stallAfterMs,
      };
      return {
        source,
        config: {
          ...config,
          jobs: [],
          tasks: [],
          triggers: [],
          monitoring,
          misfireThresholdMs: QUARTZ_MISFIRE_THRESHOLD_MS,
        },
      };
    });
  }

  /** A database's name stands for its first source, and no name for the first of all. */
  async find(name: string = this.names[0] ?? ""): Promise<Opened> {
    const [database = ""] = name.split("/");
    const opened = await this.open(database);
    const found = opened.find(({ source }) => name === database || source.name === name);
    if (found) return found;
    const known = opened.length > 0 ? opened.map(({ source }) => source.name) : this.names;
    const message = `There is no source ${JSON.stringify(name.slice(0, 200))}. The sources are: ${known.join(", ")}.`;
    throw new TidemarkError("not-found", "UNKNOWN_SOURCE", message);
  }

  /** Like `open`, for callers that have other databases to report on. */
  async openPromptly(name: string): Promise<Opened[]> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const error = new TidemarkError("unavailable", "SOURCE_UNAVAILABLE", `Source "${name}" has not answered yet.`);
      timer = setTimeout(reject, PATIENCE_MS, error);
    });
    return Promise.race([this.open(name), late]).finally(() => clearTimeout(timer));
  }

  async #views(name: string): Promise<SourceView[]> {
    const settings = this.#config.sources[name];
    const both = { name, batch: true, scheduler: true, problem: null };
    if (!settings) return [{ ...both, attached: false, readOnly: false, zone: "UTC", description: "Tidemark" }];
    const unopened = {
      ...both,
      attached: true,
      readOnly: !settings.operate,
      zone: settings.zone ?? null,
      description: "",
    };
    return this.openPromptly(name).then(
      (opened) => opened.map(({ source }) => (source as AttachedSource).view),
      (error: Error) => [{ ...unopened, problem: error.message }],
    );
  }

  async list(): Promise<SourceView[]> {
    return (await Promise.all(this.names.map((name) => this.#views(name)))).flat();
  }

  /** One that is still being opened is closed when it is, and is not waited for. */
  async close(): Promise<void> {
    const closing = [...this.#attachments.values()].map((opening) =>
      opening.then(
        ({ close }) => close(),
        () => {},
      ),
    );
    await Promise.race([Promise.all(closing), sleep(PATIENCE_MS, undefined, { ref: false })]);
  }
}
