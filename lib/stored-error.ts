import { causeChain, codeOf } from "./errors.ts";
import { storableText } from "./text.ts";

/** An error as it is logged, stored and shown: without row data and without passwords. */
export interface StoredError {
  name: string;
  message: string;
  code?: string;
  /** Where in a job it happened: `step "load", processing record 63 (line 64)`. */
  at?: string;
  /** The frames only. */
  stack?: string;
  cause?: StoredError;
}

const MAX_MESSAGE = 2500;
const MAX_STACK = 4000;
export const MASK = "***";

/** Masks the given secrets, and passwords in URLs and connection strings. */
export function maskSecrets(text: string, secrets: readonly string[] = []): string {
  return secrets
    .reduce((masked, secret) => (secret === "" ? masked : masked.replaceAll(secret, MASK)), text)
    .replace(/(:\/\/[^\s:/@]{0,256}:)[^\s/]{1,512}@/g, `$1${MASK}@`)
    .replace(/\b(password=)[^\s&]+/gi, `$1${MASK}`);
}

/** PostgreSQL quotes the offending value in data exceptions (class 22), and V8 the text that it cannot parse. */
function withoutRowData(error: Error): string {
  const message = textOf(error.message);
  if (/^Cannot convert .* to a BigInt$/s.test(message)) return "Cannot convert a value to a BigInt";
  const quotesData = codeOf(error)?.startsWith("22") || (error instanceof SyntaxError && /JSON/.test(message));
  if (!quotesData) return message;
  const first = message.indexOf('"');
  const last = message.lastIndexOf('"');
  return first === last ? message : `${message.slice(0, first)}"…"${message.slice(last + 1)}`;
}

/** An error's fields hold anything once a response body has been assigned over them. */
function textOf(field: unknown): string {
  return typeof field === "string" ? field : "";
}

/** Drizzle's wrapper adds only the query and its parameters, which are row data. */
function isQueryWrapper(error: unknown): boolean {
  return error instanceof Error && textOf(error.message).startsWith("Failed query: ");
}

function describeOne(error: unknown, secrets: readonly string[]): StoredError {
  const clean = (text: string, maxLength: number): string => storableText(maskSecrets(text, secrets), maxLength);
  if (!(error instanceof Error)) {
    const text = typeof error === "object" && error !== null ? "An object that is not an Error" : String(error);
    return { name: "Error", message: clean(`${text} was thrown`, MAX_MESSAGE) };
  }
  const code = codeOf(error);
  const frames = textOf(error.stack)
    .replace(textOf(error.message), "")
    .match(/^ +at .*$/gm);
  return {
    name: clean(textOf(error.name) || "Error", 200),
    message: clean(withoutRowData(error), MAX_MESSAGE),
    code: code === undefined ? undefined : clean(code, 200),
    stack: frames ? clean(frames.join("\n"), MAX_STACK) : undefined,
  };
}

export function toStoredError(error: unknown, secrets: readonly string[] = []): StoredError {
  const chain = causeChain(error).filter((link) => !isQueryWrapper(link));
  const described = chain.map((link) => describeOne(link, secrets));
  if (described.length === 0) return { name: "Error", message: "A query failed" };
  return described.reduceRight((cause, outer) => ({ ...outer, cause }));
}

/** The error and its causes on one line, within the length of the official tables' message columns. */
export function summarizeError(error: StoredError): string {
  const parts: string[] = [];
  for (let link: StoredError | undefined = error; link; link = link.cause) {
    const { message, code, name } = link;
    if (message !== "" && parts.some((part) => part.includes(message))) continue;
    parts.push(name === "TidemarkError" ? message : `${name}${code ? ` ${code}` : ""}: ${message}`);
  }
  return storableText(`${error.at ? `In ${error.at}: ` : ""}${parts.join(" Caused by ")}`, MAX_MESSAGE);
}

/** An Error again, with what was stored of it. */
export function fromStoredError({ name, message, code, cause }: StoredError): Error & { code?: string } {
  return Object.assign(new Error(message, cause && { cause: fromStoredError(cause) }), { name, code });
}
