import { expect, test } from "vitest";
import { startApi } from "../../test/support/api.ts";
import { upTo } from "../../test/support/engine.ts";

const password = "correct horse battery";

async function withUser(role = "operator") {
  const api = await startApi({}, { worker: false });
  await api.post("/users", { name: "ada", role, password });
  const logIn = (body) => api.send("POST", "/login", { as: null, body: { name: "ada", password, ...body } });
  return { api, logIn, open: async (body = {}) => browserOf(api, await logIn(body)) };
}

function browserOf(api, { headers }) {
  const [cookie] = headers.get("set-cookie").split(";");
  return (method, path, body = undefined) => api.send(method, path, { as: null, body, headers: { cookie } });
}

test("a login link works once, and not after it has expired", async () => {
  const api = await startApi({}, { worker: false });
  const use = (link) => api.send("POST", "/login/link", { as: null, body: { code: link.split("#code=")[1] } });
  const link = await api.server.loginLink();
  const answers = await Promise.all(upTo(4).map(() => use(link)));
  expect(answers.map(({ status }) => status).toSorted()).toEqual([200, 401, 401, 401]);
  const login = answers.find(({ status }) => status === 200);
  expect(login.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Strict/);
  expect((await browserOf(api, login)("GET", "/me")).json).toMatchObject({ role: "admin", via: "link" });

  const old = await api.server.loginLink();
  await api.database.sql`update ${api.database.s}.tidemark_login_link set expires_at = now()`;
  expect(await use(old)).toMatchObject({ status: 401, code: "LOGIN_FAILED" });
});

test("a session follows its user's role, and ends on logout, revocation, expiry or deletion", async () => {
  const { api, open } = await withUser();
  const first = await open({ name: "Ada" });
  expect((await first("GET", "/me")).json).toMatchObject({ name: "ada", role: "operator", via: "password" });
  await api.send("PUT", "/users/ada", { body: { role: "viewer" } });
  expect((await first("POST", "/scheduler/pause")).status).toBe(403);

  const endings = [
    () => first("POST", "/logout"),
    async () => api.send("DELETE", `/sessions/${(await api.get("/sessions")).items[0].id}`),
    () => api.database.sql`update ${api.database.s}.tidemark_session set expires_at = now()`,
    () => api.send("DELETE", "/users/ada"),
  ];
  for (const [index, end] of endings.entries()) {
    const browser = index === 0 ? first : await open();
    expect((await browser("GET", "/me")).status).toBe(200);
    await end();
    expect((await browser("GET", "/me")).status).toBe(401);
  }
});

test("a new password ends the other sessions", async () => {
  const { api, logIn, open } = await withUser();
  const [mine, other] = [await open(), await open()];
  const next = "another long phrase";
  expect(await mine("POST", "/me/password", { current: "wrong", password: next })).toMatchObject({
    code: "WRONG_PASSWORD",
  });
  expect(await mine("POST", "/me/password", { current: password, password: "short" })).toMatchObject({
    code: "INVALID_PASSWORD",
  });
  await mine("POST", "/me/password", { current: password, password: next });
  expect([(await mine("GET", "/me")).status, (await other("GET", "/me")).status]).toEqual([200, 401]);
  expect([(await logIn({})).status, (await logIn({ password: next })).status]).toEqual([401, 200]);
  await api.send("PUT", "/users/ada", { body: { password } });
  expect((await mine("GET", "/me")).status).toBe(401);
});

test("ten failures lock a name, even when they come at once, until the window ends", async () => {
  const { api, logIn } = await withUser();
  const answers = await Promise.all(upTo(14).map(() => logIn({ password: "a wrong guess" })));
  expect(answers.filter(({ status }) => status === 401)).toHaveLength(10);
  expect(await logIn({})).toMatchObject({ status: 429, code: "TOO_MANY_ATTEMPTS" });
  expect((await logIn({ name: "typed-my-password" })).json.error.message).toBe(
    answers.find(({ status }) => status === 401).json.error.message,
  );
  const { items } = await api.get("/audit?action=session.login");
  expect(items.map(({ actor }) => actor)).toEqual(["(unknown)", ...upTo(10).map(() => "ada")]);
  await api.database.sql`update ${api.database.s}.tidemark_login_attempt set resets_at = now()`;
  expect((await logIn({})).status).toBe(200);
});

test("fifty failures lock an address, whatever it claims to be forwarded for", async () => {
  const api = await startApi({}, { worker: false });
  const guess = (n) =>
    api.send("POST", "/login/link", {
      as: null,
      body: { code: "guess" },
      headers: { "x-forwarded-for": `192.0.2.${n}` },
    });
  for (const n of upTo(50)) expect((await guess(n)).status).toBe(401);
  expect((await guess(51)).status).toBe(429);
});

test("a token works until it is revoked or expires, and no secret is stored or audited", async () => {
  const { api, logIn } = await withUser();
  const { sql, s } = api.database;
  const { token } = await api.post("/tokens", { name: "ci", role: "operator", expiresInDays: 30 });
  expect(await api.get("/me", token)).toMatchObject({ name: "token:ci", role: "operator" });
  expect((await api.get("/tokens")).items).toContainEqual(
    expect.objectContaining({ name: "ci", lastUsedAt: expect.any(String) }),
  );
  const cookie = /=([\w-]+)/.exec((await logIn({})).headers.get("set-cookie"))[1];
  const [, code] = (await api.server.loginLink()).split("#code=");
  for (const table of ["user", "token", "session", "login_link", "audit"]) {
    const stored = JSON.stringify(await sql`select * from ${s}.${sql(`tidemark_${table}`)}`);
    for (const secret of [token.slice(4), password, cookie, code]) expect(stored).not.toContain(secret);
  }
  await sql`update ${s}.tidemark_token set expires_at = now() where name = 'ci'`;
  expect((await api.send("GET", "/me", { as: token })).status).toBe(401);
  await api.send("DELETE", "/tokens/viewer");
  expect((await api.send("GET", "/me", { as: "viewer" })).status).toBe(401);
});

test("TIDEMARK_TOKEN is an admin's", async () => {
  const adminToken = "0123456789abcdef0123";
  const api = await startApi({}, { worker: false, adminToken });
  expect(await api.get("/me", adminToken)).toMatchObject({ role: "admin", via: "token" });
  expect((await api.send("GET", "/me", { as: adminToken.slice(1) })).status).toBe(401);
});

test("an admin cannot lock themselves out, and no user can pass for the engine", async () => {
  const { api, open } = await withUser("admin");
  const browser = await open();
  expect(await browser("DELETE", "/users/ada")).toMatchObject({ code: "OWN_ACCOUNT" });
  expect(await browser("PUT", "/users/ada", { role: "viewer" })).toMatchObject({ code: "OWN_ACCOUNT" });
  for (const name of ["tidemark", "takeover", "trigger:DEFAULT/nightly", "token:ci"]) {
    expect(await api.send("POST", "/users", { body: { name, role: "viewer", password } })).toMatchObject({
      code: "INVALID_NAME",
    });
  }
});
