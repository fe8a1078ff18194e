// Points in the fault tests' jobs at which a node process can be held or made to misbehave.
// TRAPS maps a point's name to what happens there, once: {"written 41": "hold"}.

const traps = new Map(Object.entries(JSON.parse(process.env.TRAPS ?? "{}")));

const report = (message) => new Promise((sent) => process.send(message, sent));

function released(point) {
  return new Promise((resolve) => {
    process.on("message", (message) => message.release === point && resolve(undefined));
  });
}

const actions = {
  hold: () => undefined,
  kill: () => process.kill(process.pid, "SIGKILL"),
  /** A long statement, whose backend outlives its client. */
  sleep: (sql) => sql`select pg_sleep(60)`,
  async copy(sql) {
    const stream = await sql`copy imported from stdin`.writable();
    await new Promise((_, reject) => stream.on("error", reject).write("half a row"));
  },
  spin() {
    const end = performance.now() + Number(process.env.SPIN_MS ?? Infinity);
    while (performance.now() < end);
  },
};

/** Tells the test of an effect. */
export function note(event, fields) {
  return process.send && report({ event, ...fields });
}

export async function trap(point, sql?) {
  const action = traps.get(point);
  if (!action) return;
  traps.delete(point);
  const release = action === "hold" && released(point);
  await report({ event: "trapped", point });
  await (release || actions[action](sql));
}
