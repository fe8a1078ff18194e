// The JDK's classes, by their documented serialized forms. An entry also serves the class's subclasses.
import type { Json } from "../../../lib/json.ts";
import { epochMsText, instantText, readJavaTime } from "./java-time.ts";
import type { Presenter, SerialForm } from "./serial-form.ts";

/** Printing a number takes more than linear time, so a longer one is shown field by field. */
const MAX_NUMBER_BYTES = 1024;
/** A decimal with more places than this is shown with an exponent. */
const MAX_PLAIN_SCALE = 100;
const IMMUTABLE_MAP_TAG = 3;

/** Keys and values in turn, as an object; or as a list of pairs if the keys make no distinct names. */
function mapOf(items: readonly Json[]): Json {
  const pairs = Array.from({ length: items.length >> 1 }, (_, index) => items.slice(2 * index, 2 * index + 2));
  if (pairs.some(([key]) => typeof key === "object" && key !== null)) return pairs;
  const object = Object.fromEntries(pairs);
  return Object.keys(object).length === pairs.length ? object : pairs;
}

function bigInteger(form: SerialForm): string | undefined {
  const magnitude = form.raw("magnitude");
  if (!Buffer.isBuffer(magnitude) || magnitude.length > MAX_NUMBER_BYTES) return undefined;
  return `${form.int("signum") < 0 ? "-" : ""}${BigInt(`0x0${magnitude.toString("hex")}`)}`;
}

function bigDecimal(form: SerialForm): Json {
  const unscaled = form.field("intVal");
  const scale = form.int("scale");
  if (typeof unscaled !== "string") return { "@class": "java.math.BigDecimal", intVal: unscaled, scale };
  if (scale === 0) return unscaled;
  if (scale < 0 || scale > MAX_PLAIN_SCALE) return `${unscaled}E${-scale}`;
  const sign = unscaled.startsWith("-") ? "-" : "";
  const digits = unscaled.slice(sign.length).padStart(scale + 1, "0");
  return `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function uuid(form: SerialForm): string {
  const half = (name: string): string => BigInt.asUintN(64, form.long(name)).toString(16).padStart(16, "0");
  return `${half("mostSigBits")}${half("leastSigBits")}`.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function each(names: string, presenter: Presenter): Record<string, Presenter> {
  return Object.fromEntries(names.split(" ").map((name) => [`java.${name}`, presenter]));
}

function field(name: string): Presenter {
  return (form) => form.field(name);
}

export const JDK_CLASSES: Readonly<Record<string, Presenter>> = {
  ...each("lang.Boolean lang.Character lang.Byte lang.Short lang.Integer lang.Long", field("value")),
  ...each("lang.Float lang.Double", field("value")),
  ...each("util.concurrent.atomic.AtomicInteger util.concurrent.atomic.AtomicLong", field("value")),
  "java.math.BigInteger": bigInteger,
  "java.math.BigDecimal": bigDecimal,
  "java.util.UUID": uuid,
  "java.net.URI": field("string"),
  "java.io.File": field("path"),

  "java.time.Ser": (form) => readJavaTime(form.data()),
  "java.util.Date": (form) => epochMsText(Number(form.data().long())),
  "java.sql.Timestamp": (form) =>
    instantText(Math.floor(Number(form.data("java.util.Date").long()) / 1000), form.int("nanos")),
  "java.util.Calendar": (form) => epochMsText(Number(form.long("time"))),
  "java.util.TimeZone": field("ID"),

  ...each("util.ArrayList util.LinkedList util.ArrayDeque util.HashSet", (form) => form.objects()),
  ...each("util.PriorityQueue util.concurrent.CopyOnWriteArrayList", (form) => form.objects()),
  // The comparator comes first.
  "java.util.TreeSet": (form) => form.objects().slice(1),
  "java.util.Vector": (form) => form.list("elementData").slice(0, form.int("elementCount")),
  "java.util.Arrays$ArrayList": field("a"),
  "java.util.EnumSet$SerializationProxy": field("elements"),
  ...each("util.Collections$UnmodifiableCollection util.Collections$SynchronizedCollection", field("c")),
  ...each("util.Collections$SingletonList util.Collections$SingletonSet", (form) => [form.field("element")]),
  ...each("util.Collections$EmptyList util.Collections$EmptySet", () => []),

  ...each("util.HashMap util.Hashtable util.TreeMap util.EnumMap", (form) => mapOf(form.objects())),
  // Two nulls mark the end.
  "java.util.concurrent.ConcurrentHashMap": (form) => mapOf(form.objects().slice(0, -2)),
  ...each("util.Collections$UnmodifiableMap util.Collections$SynchronizedMap", field("m")),
  "java.util.Collections$SingletonMap": (form) => mapOf([form.field("k"), form.field("v")]),
  "java.util.Collections$EmptyMap": () => ({}),
  // What List.of, Set.of and Map.of return.
  "java.util.CollSer": (form) =>
    (form.int("tag") & 0xff) === IMMUTABLE_MAP_TAG ? mapOf(form.objects()) : form.objects(),
};
