import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { packagePath } from "./package.ts";

/** Starts a module on its own thread. `entry` is its path from the package's root, without the extension. */
export function startThread(entry: string, workerData: unknown): Worker {
  if (!import.meta.url.endsWith(".ts")) return new Worker(packagePath("dist", `${entry}.js`), { workerData });
  // Tests and `npm run dev` run the source, which Node.js 20 cannot load by itself.
  const jiti = JSON.stringify(createRequire(import.meta.url).resolve("jiti"));
  const file = JSON.stringify(packagePath(`${entry}.ts`));
  return new Worker(`require(${jiti}).createJiti(${file}).import(${file})`, { eval: true, execArgv: [], workerData });
}
