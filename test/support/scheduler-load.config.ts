// Work for several node processes at once. Each run leaves a row in `runs`, which has no key: a double would show.
import { defineConfig, defineTask } from "tidemark";

export const TRIGGERS = 200;
export const SLOTS = 5;

const note = ({ sql, key }) => sql`insert into runs (key, pid) values (${key}, ${process.pid})`;

/** Fails if another run of the same task holds the lock. */
const alone = (lock) => async (context) => {
  const [{ free }] = await context.sql`select pg_try_advisory_xact_lock(${lock}) as free`;
  if (!free) throw new Error("overlap");
  await note(context);
};

export const shared = defineTask({ name: "shared", transaction: note });
export const exclusives = [1, 2, 3, 4].map((n) =>
  defineTask({ name: `exclusive-${n}`, exclusive: true, transaction: alone(n) }),
);

export default defineConfig({
  tasks: [shared, ...exclusives],
  triggers: Array.from({ length: TRIGGERS }, (_, index) => ({
    name: `repeating-${index}`,
    task: exclusives[index % 16] ?? shared,
    everyMs: 500,
    repeat: SLOTS - 1,
    start: "2024-01-01",
    misfire: "catch-up",
  })),
});
