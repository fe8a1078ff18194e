import { randomBytes } from "node:crypto";
import { onTestFinished } from "vitest";
import { loadDumps } from "../interop/dumps/load.ts";
import { startApi } from "./api.ts";

/** A database that holds what Java wrote, for the current test. `readerUrl` is for a role with SELECT only. */
export async function javaDatabase(...dumps) {
  const { url, sql, close } = await loadDumps(...dumps);
  const role = `reader_${randomBytes(6).toString("hex")}`;
  await sql.unsafe(
    `create role ${role} login password 'hunter2-secret'; grant select on all tables in schema public to ${role}`,
  );
  onTestFinished(() => sql.unsafe(`drop owned by ${role}; drop role ${role}`).finally(close));
  const readerUrl = Object.assign(new URL(url), { username: role, password: "hunter2-secret" }).href;
  return { url, readerUrl, sql };
}

/** Every object and row of a database, to show that nothing has changed. */
export async function snapshotOf(sql) {
  const objects = await sql`
    select oid::regclass::text as name, relkind::text as kind from pg_class
    where relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema', 'pg_toast') order by 1`;
  const snapshot = {};
  for (const { name, kind } of objects) {
    const query =
      kind === "S" ? `select last_value from ${name}` : `select xmin::text, t::text from ${name} t order by 2`;
    snapshot[name] = "rS".includes(kind) ? [...(await sql.unsafe(query))] : kind;
  }
  return snapshot;
}

/** Tidemark's API with one attached source, and calls that go to it. */
export async function attachApi(source, options = {}, name = "java") {
  const api = await startApi({ ...options, sources: { java: source } }, { worker: false });
  const on = (path) => `${path}${path.includes("?") ? "&" : "?"}source=${name}`;
  return {
    own: api,
    get: (path, as = "admin") => api.get(on(path), as),
    post: (path, body = {}, as = "admin") => api.post(on(path), body, as),
    send: (method, path, request = {}) => api.send(method, on(path), request),
    until: (path, shape) => api.until(on(path), shape),
  };
}
