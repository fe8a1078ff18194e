import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { codeOf } from "../../lib/errors.ts";

export type Arguments = Readonly<Record<string, string | number | boolean | undefined>>;
export type Values = Readonly<Record<string, string>>;

export interface PeerOptions {
  /** The JVM's default zone, in which Spring Batch writes its timestamps. */
  zone?: string;
  jvmOptions?: readonly string[];
}

const PEERS_DIRECTORY = fileURLToPath(new URL(".", import.meta.url));
const JAR = join(PEERS_DIRECTORY, "target/peers.jar");
const KEPT_LOG_CHARACTERS = 8000;

/** Runs `java` or `mvn` in the Maven project, to its end. */
export async function runTool(tool: "java" | "mvn", args: readonly string[], env?: Values): Promise<void> {
  try {
    await promisify(execFile)(tool, args, { cwd: PEERS_DIRECTORY, env: { ...process.env, ...env } });
  } catch (cause) {
    const message =
      codeOf(cause) === "ENOENT"
        ? `Spring Batch and Quartz need a JDK (17 or later) and Maven, and "${tool}" is not on the PATH. ` +
          "On Debian or Ubuntu: apt-get install default-jdk-headless maven"
        : `${tool} ${args.join(" ")} failed.\n${(cause as { stdout?: string }).stdout}`;
    throw new Error(message, { cause });
  }
}

/** Checks for Java, and builds the jar if a source is newer. */
export async function buildPeers(): Promise<void> {
  await runTool("java", ["-version"]);
  const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(PEERS_DIRECTORY, "src"), { recursive: true, encoding: "utf8" });
  const inputs = ["pom.xml", ...sources.map((path) => join("src", path))];
  if (inputs.some((path) => changedAt(join(PEERS_DIRECTORY, path)) > changedAt(JAR))) {
    await runTool("mvn", ["--batch-mode", "--quiet", "clean", "package"]);
  }
}

export function jdbcUrl(databaseUrl: string): string {
  const { host, pathname, username, password, searchParams } = new URL(databaseUrl);
  if (username) searchParams.set("user", decodeURIComponent(username));
  if (password) searchParams.set("password", decodeURIComponent(password));
  return `jdbc:postgresql://${host}${pathname}?${searchParams}`;
}

export function commandLine(command: string, args: Arguments): string {
  const given = Object.entries(args).filter(([, value]) => value !== undefined);
  return `${command}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** A JVM that runs the commands in README.md on one database. Call `buildPeers` first. */
export class Peer {
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** Events that nobody has taken yet, so that none is missed by asking late. */
  readonly #events: { name: string; values: Values }[] = [];
  #log = "";
  #ended = false;
  #calls = 0;

  constructor(databaseUrl: string, { zone = "UTC", jvmOptions = [] }: PeerOptions = {}) {
    const classPath = [JAR, join(PEERS_DIRECTORY, "target/dependency/*")].join(delimiter);
    this.#process = spawn("java", [`-Duser.timezone=${zone}`, ...jvmOptions, "-cp", classPath, "tidemark.peers.Main"], {
      env: { ...process.env, JDBC_URL: jdbcUrl(databaseUrl) },
    });
    const log = (text: unknown): void => {
      this.#log = `${this.#log}${text}`.slice(-KEPT_LOG_CHARACTERS);
    };
    this.#process.on("error", log);
    this.#process.stdin.on("error", log);
    this.#process.stderr.on("data", log);
    createInterface(this.#process.stdout).on("line", (line) => {
      const [name = "", query] = line.split("?");
      this.#events.push({ name, values: Object.fromEntries(new URLSearchParams(query)) });
      this.#changes.emit("change");
    });
    this.#closed = new Promise((resolve) => {
      this.#process.on("close", () => {
        this.#ended = true;
        this.#changes.emit("change");
        resolve();
      });
    });
  }

  /** The most resident memory that the process has held so far. Linux only. */
  peakBytes(): number {
    const status = readFileSync(`/proc/${this.#process.pid}/status`, "utf8");
    return Number(/^VmHWM:\s*(\d+) kB/m.exec(status)?.[1]) * 1024;
  }

  /** Runs a command and gives its result. Calls may overlap. */
  async call(command: string, args: Arguments = {}): Promise<Values> {
    const call = String(++this.#calls);
    this.#process.stdin.write(`${commandLine(command, { ...args, call })}\n`);
    const { call: _, error, ...result } = await this.next("ended", { call });
    if (error) throw new Error(`${command} failed in Java: ${error}\n${this.#log}`);
    return result;
  }

  /** Takes the oldest event of that name that has the given values, waiting for one if need be. */
  async next(name: string, having: Values = {}): Promise<Values> {
    for (;;) {
      const index = this.#events.findIndex(
        (event) => event.name === name && Object.entries(having).every(([key, value]) => event.values[key] === value),
      );
      const [event] = index < 0 ? [] : this.#events.splice(index, 1);
      if (event) return event.values;
      if (this.#ended) throw new Error(`The JVM ended before the event "${name}".\n${this.#log}`);
      await once(this.#changes, "change");
    }
  }

  /** SIGKILL: what it was running stays STARTED or EXECUTING, as after any crash. */
  kill(): Promise<void> {
    this.#process.kill("SIGKILL");
    return this.#closed;
  }
}
