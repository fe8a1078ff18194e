import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Config } from "../config.ts";
import type { Me } from "../insight/views/system.ts";
import { hashSecret } from "../operations/credentials.ts";
import { type Client, findSession } from "../operations/sessions.ts";
import { findTokenActor } from "../operations/tokens.ts";
import { type Actor, LINK_ACTOR } from "../roles.ts";
import { isBehindTls } from "./guard.ts";

export interface Caller {
  actor: Actor;
  via: Me["via"];
  sessionId?: number;
}

export type Authenticate = (http: Context) => Promise<Caller>;

const MIN_TOKEN_LENGTH = 16;
const ENVIRONMENT_ACTOR: Actor = { name: "token:TIDEMARK_TOKEN", role: "admin" };

/** Cookies ignore ports, so the port is in the name: two projects' consoles on one machine keep their own logins. */
function cookieFor(http: Context, { console: settings }: Config): { name: string; options: CookieOptions } {
  const port = new URL(settings.publicUrl ?? http.req.url).port;
  const secure = isBehindTls(settings);
  return {
    name: `${secure ? "__Host-" : ""}tidemark_session${port && `_${port}`}`,
    options: { httpOnly: true, sameSite: "Strict", path: "/", secure },
  };
}

export function setSessionCookie(http: Context, config: Config, secret: string): void {
  const { name, options } = cookieFor(http, config);
  setCookie(http, name, secret, { ...options, maxAge: Math.floor(config.console.sessionMs / 1000) });
}

export function clearSessionCookie(http: Context, config: Config): void {
  const { name, options } = cookieFor(http, config);
  deleteCookie(http, name, options);
}

/** Behind a proxy, the last forwarded address is the one that the proxy saw. Otherwise that header is anyone's. */
export function clientOf(http: Context, config: Config): Client {
  const forwarded = config.console.publicUrl && http.req.header("x-forwarded-for")?.split(",").at(-1)?.trim();
  const direct = (http.env as Partial<HttpBindings> | undefined)?.incoming?.socket.remoteAddress;
  return {
    address: forwarded ? forwarded.slice(0, 100) : (direct ?? "local"),
    userAgent: http.req.header("user-agent"),
  };
}

export function viaOf(actor: Actor): Caller["via"] {
  return actor === LINK_ACTOR ? "link" : "password";
}

export function createAuthenticator(store: Store, config: Config, adminToken: string | undefined): Authenticate {
  if (adminToken && adminToken.length < MIN_TOKEN_LENGTH) {
    const message = `TIDEMARK_TOKEN needs at least ${MIN_TOKEN_LENGTH} characters. \`openssl rand -hex 32\` makes a good one.`;
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  const digest = (secret: string): Buffer => Buffer.from(hashSecret(secret));
  const adminDigest = adminToken ? digest(adminToken) : undefined;

  async function identify(http: Context): Promise<Caller | undefined> {
    // A proxy in front may add its own Basic login, which is not ours to judge.
    const bearer = /^bearer +(.+)$/i.exec(http.req.header("authorization") ?? "")?.[1];
    if (bearer !== undefined) {
      const isAdmin = adminDigest && timingSafeEqual(digest(bearer), adminDigest);
      const actor = isAdmin ? ENVIRONMENT_ACTOR : await findTokenActor(store, bearer);
      return actor && { actor, via: "token" };
    }
    const secret = getCookie(http, cookieFor(http, config).name);
    const session = secret ? await findSession(store, secret) : undefined;
    return session && { actor: session.actor, via: viaOf(session.actor), sessionId: session.id };
  }

  return async (http) => {
    const caller = await identify(http);
    if (caller) return caller;
    throw new TidemarkError("forbidden", "UNAUTHENTICATED", "Log in, or send `Authorization: Bearer <token>`.");
  };
}
