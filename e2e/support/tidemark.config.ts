import { arrayReader, defineConfig, defineJob, definePartitioned, defineReader, defineTask } from "tidemark";
import { z } from "zod";
import { HOSTILE } from "./hostile.ts";

/** Asks the test's gate, which lets the job pass, holds it or fails it. */
async function passGate(name) {
  const answer = await fetch(`${process.env.GATE_URL}/${encodeURIComponent(name)}`);
  if (!answer.ok) throw new Error(await answer.text());
}

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const discard = async () => {};

/** 100 items in chunks of 20, with a gate at item 63 that is named after the window. */
function copyJob(name, options = {}) {
  return defineJob({
    name,
    params: z.object({
      window: z.string().min(1),
      skips: z.int().min(0).default(0).describe("How many of the first items are bad"),
      password: z.string().optional(),
    }),
    identity: ["window"],
    secret: ["password"],
    ...options,
    async run({ params: { window, skips }, step, log }) {
      await step.run("prepare", () => log.info(`Copying ${window}`), { idempotent: true });
      const { written } = await step.chunk("copyRows", {
        size: 20,
        reader: arrayReader(upTo(100).map((id) => ({ id, window }))),
        async process(row) {
          if (row.id <= skips) throw new (row.id % 3 ? RangeError : TypeError)(`Bad row in ${window}`);
          if (row.id === 63) await passGate(window);
          return row;
        },
        writer: discard,
        skip: { when: [RangeError, TypeError], limit: 10 },
      });
      log.warn(`Copied ${written} rows`);
      return { copied: written };
    },
  });
}

const slice = definePartitioned("slices", {
  size: 5,
  reader: ({ from }) => arrayReader(upTo(10).map((id) => from + id)),
  writer: discard,
});

const fanOut = defineJob({
  name: "fanOut",
  params: z.object({ count: z.int() }),
  identity: ["count"],
  partitioned: [slice],
  run: ({ params, step }) => step.partition(slice, () => upTo(params.count).map((index) => ({ from: index * 10 }))),
});

const drainQueue = defineJob({
  name: "drainQueue",
  run: ({ step }) =>
    step.chunk("drain", {
      size: 40,
      reader: defineReader({
        start: 0,
        async *read() {
          yield { items: upTo(40), checkpoint: 40, backlog: 7 };
          await passGate("queue");
        },
      }),
      writer: discard,
    }),
});

const ping = defineTask({ name: "ping", run: () => passGate("ping") });

const copyWindow = copyJob("copyWindow");
const hostileJob = copyJob(HOSTILE);
/** No slot comes due while a test runs. */
const later = { cron: "30 2 * * *", start: new Date(Date.now() + 3_600_000) };

export default defineConfig({
  jobs: [copyWindow, copyJob("copyByHand", { recovery: "manual" }), hostileJob, fanOut, drainQueue],
  tasks: [ping],
  calendars: { holidays: { annual: ["12-25"], weekly: ["SUN"] } },
  triggers: [
    { ...later, name: "nightly", job: copyWindow, zone: "Europe/Berlin", params: ({ day }) => ({ window: day }) },
    { ...later, name: "workdays", task: ping, calendar: "holidays" },
    { ...later, name: HOSTILE, job: hostileJob, params: { window: HOSTILE } },
  ],
  console: { environment: "e2e" },
  monitoring: { stallAfterMs: 2000 },
  // A busy machine must not be taken for a dead node. A killed one is seen at once, whatever this is.
  worker: { heartbeatMs: 2000 },
});
