import type { Json } from "../../../lib/json.ts";
import { JDK_CLASSES } from "./jdk-classes.ts";
import { Budget, checkDepth } from "./limits.ts";
import { isJava, type JavaObject, type JavaValue } from "./object-stream.ts";
import { QUARTZ_CLASSES } from "./quartz-classes.ts";
import type { Presenter } from "./serial-form.ts";
import { SerialForm } from "./serial-form.ts";

const PRESENTERS: ReadonlyMap<string, Presenter> = new Map(Object.entries({ ...JDK_CLASSES, ...QUARTZ_CLASSES }));

/** Turns the graph read from a blob of `blobBytes` into a tree that JSON holds without loss. Throws `Unreadable`. */
export function toPlainValue(root: JavaValue, blobBytes: number): Json {
  const budget = new Budget(blobBytes);
  const enclosing = new Set<JavaValue>();

  function plain(value: JavaValue): Json {
    if (Array.isArray(value) || isJava("object", value)) return container(value);
    const scalar = plainScalar(value);
    budget.spend(1, typeof scalar === "string" ? scalar.length : 0);
    return scalar;
  }

  function container(value: JavaValue[] | JavaObject): Json {
    if (enclosing.has(value)) return { "@cycle": plain(Array.isArray(value) ? "array" : value.type) };
    checkDepth(enclosing.size);
    budget.spend(1);
    enclosing.add(value);
    const result = Array.isArray(value) ? value.map(plain) : object(value);
    enclosing.delete(value);
    return result;
  }

  function object(value: JavaObject): Json {
    budget.spend(value.type.lineage.length);
    const known = value.type.lineage.findLast(({ name }) => PRESENTERS.has(name));
    const presented = known && PRESENTERS.get(known.name)?.(new SerialForm(value, known.name, plain));
    if (typeof presented === "string") budget.spend(0, presented.length);
    return presented === undefined ? unknownObject(value) : presented;
  }

  function unknownObject({ type, fields, written }: JavaObject): Json {
    const own = written.flatMap(({ objects, data }) => (data.length > 0 ? [data, ...objects] : objects));
    return Object.fromEntries([
      ["@class", plain(type)],
      ...Array.from(fields, ([name, value]) => [plain(name), plain(value)]),
      ...(own.length > 0 ? [["@written", own.map(plain)]] : []),
    ]);
  }

  return plain(root);
}

function plainScalar(value: Exclude<JavaValue, JavaValue[] | JavaObject>): Json {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (Buffer.isBuffer(value)) return { "@bytes": value.length };
  return isJava("class", value) ? value.name : value;
}
