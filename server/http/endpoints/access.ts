import { z } from "zod";
import { LoginSession, Me, RoleName, Token, User } from "../../insight/views/system.ts";
import { byId, done, type Endpoints, name, text } from "./endpoint.ts";

const params = z.object({ name });
const password = text(1000);

export const accessEndpoints = {
  "POST /login": {
    summary: "Log in with a password, and get a session cookie",
    role: "anyone",
    body: z.strictObject({ name, password }),
    response: Me,
  },
  "POST /login/link": {
    summary: "Log in with the code of a one-time link, and get a session cookie",
    role: "anyone",
    body: z.strictObject({ code: name }),
    response: Me,
  },
  "POST /logout": { summary: "End this session", role: "viewer", response: done },
  "GET /me": { summary: "Show who is calling", role: "viewer", response: Me },
  "POST /me/password": {
    summary: "Change your password, which ends your other sessions",
    role: "viewer",
    body: z.strictObject({ current: password, password }),
    response: done,
  },
  "GET /users": { summary: "List users", role: "admin", response: z.object({ items: z.array(User) }) },
  "POST /users": {
    summary: "Create a user",
    role: "admin",
    body: z.strictObject({ name, role: RoleName, password }),
    response: done,
  },
  "PUT /users/{name}": {
    summary: "Change a user's role or password; a new password ends their sessions",
    role: "admin",
    params,
    body: z.strictObject({ role: RoleName.optional(), password: password.optional() }),
    response: done,
  },
  "DELETE /users/{name}": { summary: "Delete a user and their sessions", role: "admin", params, response: done },
  "GET /tokens": { summary: "List API tokens", role: "admin", response: z.object({ items: z.array(Token) }) },
  "POST /tokens": {
    summary: "Create an API token, which is shown this once",
    role: "admin",
    body: z.strictObject({ name, role: RoleName, expiresInDays: z.int().min(1).max(3650).optional() }),
    response: z.object({ token: z.string() }),
  },
  "DELETE /tokens/{name}": { summary: "Revoke an API token", role: "admin", params, response: done },
  "GET /sessions": {
    summary: "List open sessions",
    role: "admin",
    response: z.object({ items: z.array(LoginSession) }),
  },
  "DELETE /sessions/{id}": { summary: "Revoke a session", role: "admin", params: byId, response: done },
} as const satisfies Endpoints;
