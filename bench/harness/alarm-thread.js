// Answers each message at the time that it names. Timers round to whole milliseconds, and Atomics.wait does not.
import { parentPort } from "node:worker_threads";

const cell = new Int32Array(new SharedArrayBuffer(4));

parentPort.on("message", (dueNs) => {
  Atomics.wait(cell, 0, 0, Number(dueNs - process.hrtime.bigint()) / 1e6);
  parentPort.postMessage(null);
});
