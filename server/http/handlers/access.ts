import { packageVersion } from "../../../lib/package.ts";
import type { Config } from "../../config.ts";
import { listSessions, listTokens, listUsers } from "../../insight/access.ts";
import type { Me } from "../../insight/views/system.ts";
import { type Login, logIn, logInByLink, logOut, revokeSession } from "../../operations/sessions.ts";
import { createToken, revokeToken } from "../../operations/tokens.ts";
import { changeOwnPassword, createUser, deleteUser, updateUser } from "../../operations/users.ts";
import { type Caller, clearSessionCookie, clientOf, setSessionCookie, viaOf } from "../auth.ts";
import type { accessEndpoints } from "../endpoints/access.ts";
import { asItems, type Call, type Handlers } from "./handler.ts";

function describeCaller({ actor, via }: Caller, config: Config): Me {
  const environment = config.console.environment ?? null;
  return { ...actor, via, environment, version: packageVersion };
}

function welcome({ http, config }: Pick<Call, "http" | "config">, { actor, secret }: Login): Me {
  setSessionCookie(http, config, secret);
  return describeCaller({ actor, via: viaOf(actor) }, config);
}

export const accessHandlers: Handlers<typeof accessEndpoints> = {
  "POST /login": async (call, { body }) => welcome(call, await logIn(call, body, clientOf(call.http, call.config))),
  "POST /login/link": async (call, { body }) =>
    welcome(call, await logInByLink(call, body, clientOf(call.http, call.config))),
  "POST /logout": async (call) => {
    if (call.sessionId !== undefined) await logOut(call, { id: call.sessionId });
    clearSessionCookie(call.http, call.config);
  },
  "GET /me": async (call) => describeCaller(call, call.config),
  "POST /me/password": (call, { body }) => changeOwnPassword(call, { ...body, sessionId: call.sessionId }),
  "GET /users": ({ reads }) => asItems(listUsers(reads)),
  "POST /users": (call, { body }) => createUser(call, body),
  "PUT /users/{name}": (call, { params, body }) => updateUser(call, { ...body, ...params }),
  "DELETE /users/{name}": (call, { params }) => deleteUser(call, params),
  "GET /tokens": ({ reads }) => asItems(listTokens(reads)),
  "POST /tokens": (call, { body }) => createToken(call, body),
  "DELETE /tokens/{name}": (call, { params }) => revokeToken(call, params),
  "GET /sessions": ({ reads, sessionId }) => asItems(listSessions(reads, sessionId)),
  "DELETE /sessions/{id}": (call, { params }) => revokeSession(call, params),
};
