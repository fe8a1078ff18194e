// What keeps other sites out of a console that a browser can reach: the Host and Origin checks, and the headers.
import { randomBytes } from "node:crypto";
import { isIP } from "node:net";
import { TidemarkError } from "../../lib/errors.ts";
import type { Config } from "../config.ts";

type Settings = Config["console"];

function hostnameOf(authority: string): string | undefined {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/i.exec(authority) ?? [];
  return (bracketed ?? plain)?.toLowerCase();
}

function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "::1" || (isIP(hostname) === 4 && hostname.startsWith("127."));
}

/** Where a browser on this machine reaches a server that is bound to `host`, unless the config says where. */
export function consoleUrl({ publicUrl }: Settings, host: string, port: number): string {
  if (publicUrl !== undefined) return new URL(publicUrl).origin;
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIP(reachable) === 6 ? `[${reachable}]` : reachable}:${port}`;
}

type Guard = (host: string | undefined, origin: string | undefined) => TidemarkError | undefined;

/**
 * A page on another site can point its own name at this server (DNS rebinding), so only known names are served.
 * An address cannot be rebound, and any port may be a tunnel's. A request that names an origin must come from ours.
 */
export function createGuard({ publicUrl, allowedHosts }: Settings, boundHost: string): Guard {
  const outside = publicUrl === undefined ? undefined : new URL(publicUrl);
  const names = new Set([boundHost.toLowerCase(), outside && hostnameOf(outside.host), ...allowedHosts]);
  const isKnown = (name: string): boolean =>
    names.has(name) || isLoopback(name) || (isIP(name) !== 0 && !isLoopback(boundHost));
  return (host = "", origin) => {
    const name = hostnameOf(host);
    if (name === undefined || !isKnown(name)) {
      const message =
        "This server does not answer to that host name. Set `console.publicUrl` or `console.allowedHosts`.";
      return new TidemarkError("forbidden", "FOREIGN_HOST", message);
    }
    // Behind TLS, the public name over plain HTTP is not us.
    const own = host.toLowerCase() === outside?.host ? outside.origin : `http://${host.toLowerCase()}`;
    if (origin === undefined || origin === own || origin === outside?.origin) return undefined;
    const message = "Requests from other origins are refused. Behind a reverse proxy, set `console.publicUrl`.";
    return new TidemarkError("forbidden", "FOREIGN_ORIGIN", message);
  };
}

export function isBehindTls({ publicUrl }: Settings): boolean {
  return publicUrl !== undefined && new URL(publicUrl).protocol === "https:";
}

function commonHeaders(settings: Settings): Record<string, string> {
  return {
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    // With `no-referrer`, browsers would send our own forms' Origin as "null".
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    ...(isBehindTls(settings) && { "strict-transport-security": "max-age=15552000" }),
  };
}

export function apiHeaders(settings: Settings): Record<string, string> {
  return {
    ...commonHeaders(settings),
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads",
    "cache-control": "no-store",
  };
}

/** Next reads the nonce from the request's policy and puts it on its scripts. React's development build needs eval. */
export function pageHeaders(settings: Settings, dev: boolean): { nonce: string; headers: Record<string, string> } {
  const nonce = randomBytes(18).toString("base64");
  const policy = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Bars and charts are sized by style attributes, which a nonce cannot cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ];
  return { nonce, headers: { ...commonHeaders(settings), "content-security-policy": policy.join("; ") } };
}
