import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { expect, inject, onTestFinished, test } from "vitest";
import { createTestDatabase } from "./index.ts";

test("the database of a killed test process is dropped, and one that is open but idle is kept", async () => {
  const serverUrl = inject("serverUrl");
  const admin = postgres(serverUrl, { max: 1 });
  onTestFinished(() => admin.end());
  const idle = await createTestDatabase({ serverUrl });
  onTestFinished(() => idle.close());
  const kept = new URL(idle.url).pathname.slice(1);
  await admin`select pg_terminate_backend(pid, 60000) from pg_stat_activity where datname = ${kept}`;
  const abandoned = `tidemark_test_${randomBytes(6).toString("hex")}`;
  await admin.unsafe(`create database ${abandoned}`);

  await (await createTestDatabase({ serverUrl })).close();
  const left = await admin`select datname from pg_database where datname in (${kept}, ${abandoned})`.values();
  expect(left.flat()).toEqual([kept]);
});
