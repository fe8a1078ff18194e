import { storableText } from "./text.ts";

/** The Base64 of fewer bytes than this would match by chance. */
const MIN_ENCODED_SECRET = 6;

/** The texts and numbers in a JSON value. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(leavesOf);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

/** Inside a longer text, as in a Basic login, it may start at any byte of a group. Its edges depend on its neighbours. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  if (bytes.length < MIN_ENCODED_SECRET) return [];
  return [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString("base64")
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );
}

/** Each secret as plain text, JSON text, URLs and Base64 hold it. The longest is first, since one may contain another. */
export function secretForms(values: unknown[]): string[] {
  const forms = leavesOf(values)
    .filter((secret) => secret !== "")
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(storableText(secret, Infinity)),
      new URLSearchParams({ "": secret }).toString().slice(1),
      ...base64Forms(secret),
    ]);
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}
