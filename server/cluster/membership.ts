import { once, setMaxListeners } from "node:events";
import type { Worker } from "node:worker_threads";
import { unreachable } from "../../db/connection.ts";
import type { Member } from "../../db/fence.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import { startThread } from "../../lib/thread.ts";
import type { Watchdog } from "../batch/engine.ts";
import type { FromHeartbeat, HeartbeatSetup, ToHeartbeat } from "./heartbeat-messages.ts";

/** How long leaving may take while the database is away. */
const LEAVE_LIMIT_MS = 4000;

interface MembershipEvents {
  /** Called at the start, and again with a new member each time that the last one was given up for dead. */
  joined(member: Member): void;
  /** An operator asked for this node to be drained. */
  draining(): void;
  expired(executionId: number, message: string): void;
}

/** The main thread's side of the heartbeat thread. */
export class Membership {
  /** Resolves after the first `joined`. */
  readonly joined: Promise<void>;
  /** Whether it is a member, and its last beat went through. */
  connected = false;
  readonly #thread: Worker;
  readonly #exited: Promise<unknown>;
  #current: { id: string; abort: AbortController } | undefined;
  #watches = 0;
  #leaving = false;

  constructor(setup: HeartbeatSetup, events: MembershipEvents, logger: Logger) {
    this.#thread = startThread("server/cluster/heartbeat-thread", setup);
    // An error in the thread is left unhandled. A node without a heartbeat must end, so that its peers take over.
    this.#exited = once(this.#thread, "exit");
    this.joined = new Promise((resolve, reject) => {
      this.#thread.on("message", (message: FromHeartbeat) => {
        if (message.type === "unreachable") {
          reject(unreachable(setup.settings.directUrl ?? setup.settings.url, new Error(message.reason)));
        } else if (!this.#leaving) {
          this.#receive(message, events, logger);
          if (message.type === "joined") resolve();
        }
      });
    });
  }

  #receive(message: FromHeartbeat, events: MembershipEvents, logger: Logger): void {
    switch (message.type) {
      case "joined": {
        const abort = new AbortController();
        setMaxListeners(0, abort.signal);
        this.#current = { id: message.id, abort };
        this.connected = true;
        events.joined({ id: message.id, signal: abort.signal });
        break;
      }
      case "ended":
        logger.warn({ node: this.#current?.id }, "This node was given up for dead; it drops its work and joins again");
        this.#end("This node was given up for dead.");
        break;
      case "connected":
        this.connected = message.connected;
        if (message.connected) logger.info({}, "The database is back");
        else logger.warn({ reason: message.reason }, "Lost the database; running work waits for it");
        break;
      case "draining":
        events.draining();
        break;
      case "expired":
        events.expired(message.executionId, message.message);
        break;
      case "log":
        logger[message.level](message.fields, message.message);
    }
  }

  #end(reason: string): void {
    this.connected = false;
    this.#current?.abort.abort(new TidemarkError("unavailable", "NODE_ENDED", reason));
  }

  #tell(message: ToHeartbeat): void {
    this.#thread.postMessage(message);
  }

  watchdogFor(member: Member): Watchdog {
    return (executionId, afterMs, message) => {
      const key = this.#watches++;
      this.#tell({ type: "watch", key, executionId, holder: member.id, afterMs, message });
      return () => this.#tell({ type: "unwatch", key });
    };
  }

  announceDrain(): void {
    this.#tell({ type: "drain" });
  }

  /** Aborts the member, and hands over whatever the database still shows as its own. */
  async leave(): Promise<void> {
    this.#leaving = true;
    this.#end("This node is shutting down.");
    this.#tell({ type: "leave" });
    const limit = setTimeout(() => void this.#thread.terminate(), LEAVE_LIMIT_MS);
    await this.#exited.finally(() => clearTimeout(limit));
  }
}
