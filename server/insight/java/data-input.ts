import { Unreadable } from "./limits.ts";

/** Reads what `java.io.DataOutput` writes. */
export class DataInput {
  readonly #buffer: Buffer;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    this.#buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /** Moves past `length` bytes and returns where they begin. */
  #advance(length: number): number {
    if (length < 0 || length > this.#buffer.length - this.#offset) throw new Unreadable("it is cut short");
    this.#offset += length;
    return this.#offset - length;
  }

  bytes(length: number): Buffer {
    return this.#buffer.subarray(this.#advance(length), this.#offset);
  }

  byte(): number {
    return this.#buffer.readInt8(this.#advance(1));
  }

  unsignedByte(): number {
    return this.#buffer.readUInt8(this.#advance(1));
  }

  short(): number {
    return this.#buffer.readInt16BE(this.#advance(2));
  }

  unsignedShort(): number {
    return this.#buffer.readUInt16BE(this.#advance(2));
  }

  int(): number {
    return this.#buffer.readInt32BE(this.#advance(4));
  }

  long(): bigint {
    return this.#buffer.readBigInt64BE(this.#advance(8));
  }

  /** The shortest decimal that names the float: 0.1, not 0.10000000149011612. */
  float(): number {
    const exact = this.#buffer.readFloatBE(this.#advance(4));
    for (let digits = 1; digits <= 9; digits++) {
      const rounded = Number(exact.toPrecision(digits));
      if (Math.fround(rounded) === exact) return rounded;
    }
    return exact;
  }

  double(): number {
    return this.#buffer.readDoubleBE(this.#advance(8));
  }

  /** Modified UTF-8 encodes NUL in two bytes and each surrogate apart, which a UTF-8 decoder rejects. */
  utf(length: number = this.unsignedShort()): string {
    const bytes = this.bytes(length);
    if (bytes.every((byte) => byte < 0x80)) return bytes.toString("latin1");
    const input = new DataInput(bytes);
    const following = (): number => input.unsignedByte() & 0x3f;
    const units = Buffer.alloc(2 * length);
    let end = 0;
    while (input.#offset < length) {
      let unit = input.unsignedByte();
      if (unit >= 0xe0) unit = ((unit & 0x0f) << 12) | (following() << 6) | following();
      else if (unit >= 0x80) unit = ((unit & 0x1f) << 6) | following();
      end = units.writeUInt16LE(unit, end);
    }
    return units.toString("utf16le", 0, end);
  }
}
