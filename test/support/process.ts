import { fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { fileURLToPath } from "node:url";

export interface NodeProcessOptions {
  /** A module whose default export is a config. Its code can report with `process.send({ event, … })`. */
  config: URL;
  url: string;
  /** Override the config's. */
  database?: object;
  worker?: object;
  env?: Record<string, string>;
}

/** A worker node in a process of its own, run from source. Resolves once it has joined the cluster. */
export async function startNodeProcess({ config, url, database, worker, env }: NodeProcessOptions) {
  const child = fork(
    fileURLToPath(new URL("node-main.ts", import.meta.url)),
    [JSON.stringify({ configFile: config.href, url, database, worker })],
    { execArgv: ["--import", "tsx"], env: { ...process.env, ...env } },
  );
  const messages = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  let ended = false;
  child.on("message", (message) => {
    messages.push(message);
    arrivals.emit("change");
  });
  const exited = Promise.all([once(child, "exit"), once(child, "disconnect")]).then(([[code, signal]]) => {
    ended = true;
    arrivals.emit("change");
    return code ?? signal;
  });

  /** The first message with this `event` that passes `test`, whether it has already come or is still to. */
  async function waitFor(event, test = (_message) => true) {
    for (;;) {
      const found = messages.find((message) => message.event === event && test(message));
      if (found) return found;
      if (ended) throw new Error(`The node ended before it reported "${event}"`);
      await once(arrivals, "change");
    }
  }

  function end(signal) {
    child.kill(signal);
    return exited;
  }

  const { id } = await waitFor("joined");
  return {
    /** The id that it first joined with. */
    id,
    messages,
    waitFor,
    /** Resolves with the exit code, or the signal that ended it. */
    exited,
    send: (message) => child.send(message),
    freeze: () => child.kill("SIGSTOP"),
    thaw: () => child.kill("SIGCONT"),
    kill: () => end("SIGKILL"),
    stop: () => end("SIGTERM"),
  };
}
