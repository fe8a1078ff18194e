import { expect, test } from "vitest";
import { z } from "zod";
import { startApi } from "../../test/support/api.ts";
import { arrayReader, defineJob, definePartitioned, defineReader } from "../index.ts";

const TOKEN = 'to"ken/s3cr3t';
const PIN = 90_817_263;

test("a secret that a job puts in its results, checkpoints, partitions or skipped items is masked", async () => {
  const part = definePartitioned("part", { size: 1, reader: () => arrayReader([1]), writer: async () => {} });
  let failing = true;
  const job = defineJob({
    name: "leaky",
    params: z.object({ day: z.string(), token: z.string(), pin: z.int() }),
    identity: ["day"],
    secret: ["token", "pin"],
    partitioned: [part],
    async run({ params: { token, pin }, step }) {
      const login = await step.run("login", () => ({
        url: `https://x.example/?t=${encodeURIComponent(token)}`,
        [token]: pin,
      }));
      await step.partition(part, () => [{ token }]);
      const reader = defineReader({
        async *read() {
          yield { items: [{ token }, { token: token.repeat(5000) }], checkpoint: { token } };
        },
      });
      const process = () => {
        throw new RangeError(`Bad ${token}`);
      };
      await step.chunk("load", {
        size: 2,
        reader,
        process,
        writer: async () => {},
        skip: { when: [RangeError], limit: 5 },
      });
      if (failing) throw new Error("Not yet");
      return { login, token, basic: ["ab:", "abc:", "abcd:"].map((user) => btoa(user + token)), kept: "visible" };
    },
  });
  const api = await startApi({ jobs: [job] });
  await api.run("leaky", { day: "1", token: TOKEN, pin: PIN }, "FAILED");
  failing = false;
  // The second attempt has another secret, and shows what the first one stored.
  const { id, instanceId } = await api.run("leaky", { day: "1", token: "other-s3cr3t", pin: 1_234_567 });

  expect((await api.get(`/instances/${instanceId}`)).result).toEqual({
    login: { url: "https://x.example/?t=***", "***": "***" },
    token: "***",
    basic: ["YWI6***", "YWJjOm***A==", "YWJjZDp***Q="],
    kept: "visible",
  });
  for (const path of ["/checkpoints", "/skips", "/skips.csv", "/partitions?step=part"]) {
    const { text } = await api.send("GET", `/executions/${id}${path}`);
    expect(text, path).toContain("***");
    expect(text, path).not.toMatch(new RegExp(`s3cr|ken/|${PIN}`));
  }
});

test("a secret that a job encodes into a log line or an error is masked", async () => {
  const job = defineJob({
    name: "leaky",
    params: z.object({ token: z.string() }),
    identity: [],
    secret: ["token"],
    async run({ params: { token }, step, log }) {
      const url = `https://x.example/?t=${encodeURIComponent(token)}`;
      log.info(`Fetching ${url} with ${JSON.stringify({ token })}`);
      await step.run("fetch", () => Promise.reject(new Error(`${url} failed`, { cause: new Error(btoa(token)) })));
    },
  });
  const api = await startApi({ jobs: [job] });
  const { id } = await api.run("leaky", { token: TOKEN }, "FAILED");
  const message = 'Fetching https://x.example/?t=*** with {"token":"***"}';
  await api.until(`/executions/${id}/logs`, { items: expect.arrayContaining([expect.objectContaining({ message })]) });
  for (const path of [`/executions/${id}`, `/executions/${id}/logs`, "/problems"]) {
    const { text } = await api.send("GET", path);
    expect(text, path).toContain("?t=***");
    expect(text, path).not.toMatch(/s3cr|dG8ia2Vu/);
  }
});
