// Parses the grammar of the Java Object Serialization Specification, chapter 6, into inert data.
// The npm parsers do not serve for blobs from someone else's database: neither java-deserialization nor
// java-object-serialization bounds depth or size, and the former also misreads modified UTF-8.
import { DataInput } from "./data-input.ts";
import { Budget, checkDepth, Unreadable } from "./limits.ts";

export interface JavaClass {
  readonly kind: "class";
  readonly name: string;
  readonly flags: number;
  readonly fields: readonly { readonly name: string; readonly type: string }[];
  /** Its serializable superclasses, from the top down, and then itself. */
  readonly lineage: readonly JavaClass[];
}

export interface JavaObject {
  readonly kind: "object";
  readonly type: JavaClass;
  /** A subclass's field hides a superclass's of the same name. */
  readonly fields: Map<string, JavaValue>;
  /** What each class's own `writeObject` or `writeExternal` added: objects, and runs of raw bytes. */
  readonly written: { readonly by: string; readonly objects: JavaValue[]; readonly data: Buffer }[];
}

/** A `byte[]` is a Buffer, a `char[]` a string, a `long` a bigint, and an enum constant its name. Values can form cycles. */
export type JavaValue = null | boolean | number | bigint | string | Buffer | JavaValue[] | JavaObject | JavaClass;

const HEADER = Buffer.from("aced0005", "hex");
const FIRST_HANDLE = 0x7e0000;

const TAG = {
  null: 0x70,
  reference: 0x71,
  classDesc: 0x72,
  object: 0x73,
  string: 0x74,
  array: 0x75,
  class: 0x76,
  blockData: 0x77,
  endBlockData: 0x78,
  longBlockData: 0x7a,
  longString: 0x7c,
  proxyClassDesc: 0x7d,
  enum: 0x7e,
} as const;

const FLAG = { writeMethod: 0x01, externalizable: 0x04, blockData: 0x08 } as const;

export function isObjectStream(bytes: Uint8Array): boolean {
  return HEADER.equals(bytes.subarray(0, HEADER.length));
}

/** The first value in the stream. Throws `Unreadable`. */
export function readObjectStream(bytes: Uint8Array): JavaValue {
  if (!isObjectStream(bytes)) throw new Unreadable("it is not Java serialization");
  return new Parser(bytes.subarray(HEADER.length)).value(0);
}

export function isJava<Kind extends "class" | "object">(
  kind: Kind,
  value: JavaValue | undefined,
): value is Extract<JavaValue, { kind: Kind }> {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === kind;
}

export function damaged(): Unreadable {
  return new Unreadable("its Java serialization is damaged");
}

class Parser {
  readonly #input: DataInput;
  readonly #budget: Budget;
  /** What back references point to. A class is undefined until it is complete, so none can extend itself. */
  readonly #handles: (JavaValue | undefined)[] = [];

  constructor(bytes: Uint8Array) {
    this.#input = new DataInput(bytes);
    this.#budget = new Budget(bytes.length);
  }

  value(depth: number, tag: number = this.#input.unsignedByte()): JavaValue {
    checkDepth(depth);
    this.#budget.spend(1);
    switch (tag) {
      case TAG.null:
        return null;
      case TAG.reference:
        return this.#reference();
      case TAG.string:
        return this.#remember(this.#input.utf());
      case TAG.longString:
        return this.#remember(this.#input.utf(Number(this.#input.long())));
      case TAG.classDesc:
        return this.#classDesc(depth + 1);
      case TAG.proxyClassDesc:
        return this.#proxyClassDesc(depth + 1);
      case TAG.class:
        return this.#remember(this.#type(depth + 1));
      case TAG.enum:
        return this.#enum(depth + 1);
      case TAG.array:
        return this.#array(depth + 1);
      case TAG.object:
        return this.#object(depth + 1);
      default:
        throw damaged();
    }
  }

  #remember<T extends JavaValue>(value: T): T {
    this.#handles.push(value);
    return value;
  }

  /** Takes the next handle now, for a value that exists only once its parts are read. */
  #rememberLater<T extends JavaValue>(read: () => T): T {
    const handle = this.#handles.push(undefined) - 1;
    const value = read();
    this.#handles[handle] = value;
    return value;
  }

  #reference(): JavaValue {
    const value = this.#handles[this.#input.int() - FIRST_HANDLE];
    if (value === undefined) throw damaged();
    return value;
  }

  #type(depth: number): JavaClass {
    const type = this.value(depth);
    if (!isJava("class", type)) throw damaged();
    return type;
  }

  #classDesc(depth: number): JavaClass {
    return this.#rememberLater(() => {
      const name = this.#input.utf();
      this.#input.long(); // serialVersionUID
      const flags = this.#input.unsignedByte();
      const fields = Array.from({ length: this.#input.unsignedShort() }, () => {
        const field = { type: String.fromCharCode(this.#input.unsignedByte()), name: this.#input.utf() };
        if (field.type === "L" || field.type === "[") this.value(depth); // the declared class's name
        return field;
      });
      return this.#finishClass({ name, flags, fields }, depth);
    });
  }

  #proxyClassDesc(depth: number): JavaClass {
    return this.#rememberLater(() => {
      const interfaces = this.#repeat(this.#input.int(), () => this.#input.utf());
      return this.#finishClass({ name: `proxy of ${interfaces.join(", ")}`, flags: 0, fields: [] }, depth);
    });
  }

  #finishClass(own: Pick<JavaClass, "name" | "flags" | "fields">, depth: number): JavaClass {
    this.#written(depth); // annotations, such as RMI's code base
    const parent = this.value(depth);
    if (parent !== null && !isJava("class", parent)) throw damaged();
    const lineage = [...(parent?.lineage ?? [])];
    const type: JavaClass = { kind: "class", ...own, lineage };
    this.#budget.spend(lineage.push(type));
    return type;
  }

  #enum(depth: number): string {
    this.#type(depth);
    return this.#rememberLater(() => {
      const name = this.value(depth);
      if (typeof name !== "string") throw damaged();
      return name;
    });
  }

  #array(depth: number): JavaValue {
    const itemType = this.#type(depth).name.charAt(1);
    const length = this.#input.int();
    if (itemType === "B") return this.#remember(this.#input.bytes(length));
    // Copied first, since swapping works in place.
    if (itemType === "C")
      return this.#remember(
        Buffer.from(this.#input.bytes(2 * length))
          .swap16()
          .toString("utf16le"),
      );
    return this.#repeat(length, () => this.#typed(itemType, depth), this.#remember<JavaValue[]>([]));
  }

  /** Grows with what is really there: a claimed count allocates nothing. */
  #repeat<T>(count: number, read: () => T, items: T[] = []): T[] {
    if (count < 0) throw damaged();
    while (items.length < count) {
      this.#budget.spend(1);
      items.push(read());
    }
    return items;
  }

  #object(depth: number): JavaObject {
    const type = this.#type(depth);
    const object = this.#remember<JavaObject>({ kind: "object", type, fields: new Map(), written: [] });
    if (type.flags & FLAG.externalizable) {
      // Without block data, only the class itself knows where its bytes end.
      if (!(type.flags & FLAG.blockData)) throw new Unreadable("it uses the serialization protocol of Java 1.1");
      object.written.push({ by: type.name, ...this.#written(depth) });
      return object;
    }
    for (const { name, flags, fields } of type.lineage) {
      this.#budget.spend(1 + fields.length);
      for (const field of fields) object.fields.set(field.name, this.#typed(field.type, depth));
      if (flags & FLAG.writeMethod) object.written.push({ by: name, ...this.#written(depth) });
    }
    return object;
  }

  #written(depth: number): { objects: JavaValue[]; data: Buffer } {
    const objects: JavaValue[] = [];
    const blocks: Buffer[] = [];
    for (let tag = this.#input.unsignedByte(); tag !== TAG.endBlockData; tag = this.#input.unsignedByte()) {
      if (tag === TAG.blockData || tag === TAG.longBlockData) {
        this.#budget.spend(1);
        blocks.push(this.#input.bytes(tag === TAG.blockData ? this.#input.unsignedByte() : this.#input.int()));
      } else {
        objects.push(this.value(depth, tag));
      }
    }
    this.#budget.spend(2);
    return { objects, data: Buffer.concat(blocks) };
  }

  #typed(type: string, depth: number): JavaValue {
    switch (type) {
      case "B":
        return this.#input.byte();
      case "C":
        return String.fromCharCode(this.#input.unsignedShort());
      case "D":
        return this.#input.double();
      case "F":
        return this.#input.float();
      case "I":
        return this.#input.int();
      case "J":
        return this.#input.long();
      case "S":
        return this.#input.short();
      case "Z":
        return this.#input.byte() !== 0;
      case "L":
      case "[":
        return this.value(depth);
      default:
        throw damaged();
    }
  }
}
