import type { Json } from "../../../lib/json.ts";
import { DataInput } from "./data-input.ts";
import { damaged, isJava, type JavaObject, type JavaValue } from "./object-stream.ts";

/** Gives an instance of a known class its plain value, or undefined to have it shown field by field. */
export type Presenter = (form: SerialForm) => Json | undefined;

/** An object as a presenter sees it. Asking for a part that it lacks throws `Unreadable`. */
export class SerialForm {
  readonly #object: JavaObject;
  readonly #className: string;
  /** Converts a part, within the limits of the whole blob. */
  readonly plain: (value: JavaValue) => Json;

  constructor(object: JavaObject, className: string, plain: (value: JavaValue) => Json) {
    this.#object = object;
    this.#className = className;
    this.plain = plain;
  }

  raw(name: string): JavaValue {
    const value = this.#object.fields.get(name);
    if (value === undefined) throw damaged();
    return value;
  }

  field(name: string): Json {
    return this.plain(this.raw(name));
  }

  /** An object in a field, for reading its own fields. */
  part(name: string): SerialForm {
    const value = this.raw(name);
    if (!isJava("object", value)) throw damaged();
    return new SerialForm(value, value.type.name, this.plain);
  }

  int(name: string): number {
    const value = this.raw(name);
    if (typeof value !== "number" || !Number.isInteger(value)) throw damaged();
    return value;
  }

  long(name: string): bigint {
    const value = this.raw(name);
    if (typeof value !== "bigint") throw damaged();
    return value;
  }

  list(name: string): readonly Json[] {
    const value = this.field(name);
    if (!Array.isArray(value)) throw damaged();
    return value;
  }

  /** The objects that the class wrote after its fields. */
  objects(): Json[] {
    return this.#written(this.#className).objects.map(this.plain);
  }

  /** The primitives that the class, or the named superclass, wrote after its fields. */
  data(className: string = this.#className): DataInput {
    return new DataInput(this.#written(className).data);
  }

  #written(className: string): JavaObject["written"][number] {
    const written = this.#object.written.find(({ by }) => by === className);
    if (!written) throw damaged();
    return written;
  }
}
