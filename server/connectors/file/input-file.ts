import { createHash } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { codeOf, TidemarkError } from "../../../lib/errors.ts";
import { inputChanged } from "../errors.ts";

export const pathOption = z
  .union([z.string().min(1), z.instanceof(URL)], "expected a file's path")
  .transform((path) => resolve(typeof path === "string" ? path : fileURLToPath(path)));

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** Small enough for a block's text and rows to die young. */
const BLOCK_BYTES = 64 * 1024;
export const LARGE_BLOCK_BYTES = 1024 * 1024;

/** The file's bytes from its start. Each block is valid until the next is asked for. */
export async function* blocksOf(handle: FileHandle, blockBytes: number, length = Infinity): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(blockBytes);
  for (let position = 0; position < length; ) {
    const { bytesRead } = await handle.read(buffer, 0, Math.min(blockBytes, length - position), position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

interface ByteBlock {
  bytes: Buffer;
  /** How much of the file on disk has been used up, from 0 to 1. */
  progress: number;
}

/** An open file. It keeps reading the same content if the path is replaced, and notices a change in place. */
export class InputFile {
  readonly path: string;
  readonly #handle: FileHandle;
  readonly #stats: Stats;

  private constructor(path: string, handle: FileHandle, stats: Stats) {
    this.path = path;
    this.#handle = handle;
    this.#stats = stats;
  }

  static async open(path: string): Promise<InputFile> {
    // Opening a pipe would wait for its writer.
    const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((cause: unknown) => {
      const reason = codeOf(cause) === "ENOENT" ? "there is no such file" : codeOf(cause);
      const message = `Cannot read ${path}: ${reason}. Check the path, and that this node can read it.`;
      throw new TidemarkError("not-found", "FILE_UNREADABLE", message, { cause });
    });
    const stats = await handle.stat();
    if (stats.isFile()) return new InputFile(path, handle, stats);
    await handle.close();
    const message = `Cannot read ${path}: it is not a regular file, and a restart must be able to read it again.`;
    throw new TidemarkError("invalid", "FILE_UNREADABLE", message);
  }

  get size(): number {
    return this.#stats.size;
  }

  async sha256(signal: AbortSignal): Promise<string> {
    const hash = createHash("sha256");
    for await (const block of this.#stored(LARGE_BLOCK_BYTES)) {
      signal.throwIfAborted();
      hash.update(block);
    }
    return hash.digest("hex");
  }

  /** The content from its start, unpacked if the name ends in `.gz`. */
  async *content(): AsyncGenerator<ByteBlock> {
    if (isGzipped(this.path)) return yield* this.#unpacked();
    let used = 0;
    for await (const bytes of this.#stored(BLOCK_BYTES)) {
      used += bytes.length;
      yield { bytes, progress: used / this.size };
    }
  }

  close(): Promise<void> {
    return this.#handle.close();
  }

  async *#stored(blockBytes: number): AsyncGenerator<Buffer> {
    for await (const block of blocksOf(this.#handle, blockBytes)) {
      await this.#assertUnchanged();
      yield block;
    }
    await this.#assertUnchanged();
  }

  async #assertUnchanged(): Promise<void> {
    const { size, mtimeMs } = await this.#handle.stat();
    if (size !== this.#stats.size || mtimeMs !== this.#stats.mtimeMs) {
      throw inputChanged(`${this.path} was written to while it was being read`);
    }
  }

  async *#unpacked(): AsyncGenerator<ByteBlock> {
    const gunzip = createGunzip({ chunkSize: BLOCK_BYTES });
    const copies = async function* (blocks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const block of blocks) yield Buffer.from(block);
    };
    // A failure anywhere in the pipeline is thrown by the loop below.
    pipeline(Readable.from(copies(this.#stored(BLOCK_BYTES / 4)), { highWaterMark: 1 }), gunzip, () => {});
    try {
      for await (const bytes of gunzip) yield { bytes, progress: gunzip.bytesWritten / this.size };
    } catch (cause) {
      if (!codeOf(cause)?.startsWith("Z_")) throw cause;
      const message = `${this.path} is not a complete gzip file (${(cause as Error).message}). Fetch it again, or drop .gz from its name if it is not compressed.`;
      throw new TidemarkError("invalid", "BAD_FILE", message, { cause });
    }
  }
}
