import { createInterface } from "node:readline";
import { Lease } from "../../db/embedded/lease.ts";

// A process that uses a project's embedded database from "take" until "release", for db/embedded's tests.
const [projectDir, uid] = process.argv.slice(2);
if (uid) {
  process.setgroups([]);
  process.setgid(Number(uid));
  process.setuid(Number(uid));
}
// Like a command that drains, it outlives Ctrl-C.
process.on("SIGINT", () => console.log("interrupted"));

let lease: Lease;
console.log("loaded");
for await (const order of createInterface({ input: process.stdin })) {
  if (order === "take") {
    lease = await Lease.take(projectDir);
    console.log(lease.url);
  } else console.log(await lease.release());
}
