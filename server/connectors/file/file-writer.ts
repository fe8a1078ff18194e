import { createHash, randomBytes } from "node:crypto";
import { fstatSync } from "node:fs";
import { access, type FileHandle, mkdir, open, readdir, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { crc32, gzip } from "node:zlib";
import { codeOf, TidemarkError } from "../../../lib/errors.ts";
import type { Json } from "../../../lib/json.ts";
import type { StagedWriter, Writer, WriterContext } from "../../batch/contracts.ts";
import { blocksOf, isGzipped, LARGE_BLOCK_BYTES } from "./input-file.ts";

/**
 * Items as text. `layout` is what the file's start fixed, such as a header's columns: undefined on the first call,
 * which has no items when the output is empty.
 */
type Render<Item> = (items: Item[], layout: Json | undefined) => { text: string; layout: Json };

/** The committed output is the first `bytes` of `part`. A CRC, unlike a hash, can go on from any stored value. */
type State = { path: string; part: string; bytes: number; crc32: number; count: number; layout: Json };

/** A part's name starts with its generation: one more than that of the part which it was copied from. */
function generationOf(part: string | undefined): number {
  return part === undefined ? 0 : Number.parseInt(part, 10);
}

async function using<T>(path: string, flags: string, use: (handle: FileHandle) => Promise<T>): Promise<T> {
  const handle = await open(path, flags);
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

/** A new or renamed file outlives a power cut only once its folder is synced. Windows has no such call. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform !== "win32") await using(folder, "r", (handle) => handle.sync());
}

/** Passes the committed bytes of the file to `use`, and says whether they were all there and intact. */
async function readCommitted(path: string, state: State, use: (block: Buffer) => unknown): Promise<boolean> {
  let bytes = 0;
  let crc = 0;
  await using(path, "r", async (handle) => {
    for await (const block of blocksOf(handle, LARGE_BLOCK_BYTES, state.bytes)) {
      bytes += block.length;
      crc = crc32(block, crc);
      await use(block);
    }
  }).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  return bytes === state.bytes && crc === state.crc32;
}

/**
 * Each opening writes a part of its own, which starts as a copy of what was committed. An owner that was given up
 * for dead and wakes again can therefore write only to a file that no longer counts.
 */
class FileWriter<Item> implements StagedWriter<Item> {
  readonly #path: string;
  readonly #render: Render<Item>;
  readonly #context: WriterContext;
  /** This step's and this instance's alone. It lies beside the output, because a rename stays in its file system. */
  readonly #folder: string;
  readonly #part: string;
  #handle: FileHandle | undefined;
  #earlierParts: string[] = [];
  /** Whether a committed state may name this part. */
  #offered = false;

  constructor(path: string, render: Render<Item>, context: WriterContext) {
    this.#path = path;
    this.#render = render;
    this.#context = context;
    const id = createHash("sha256")
      .update(`${context.scope}/${basename(path)}`)
      .digest("hex")
      .slice(0, 16);
    this.#folder = join(dirname(path), `.tidemark-${id}`);
    const generation = generationOf((context.state as State | undefined)?.part) + 1;
    this.#part = `${generation}-${randomBytes(6).toString("hex")}.part`;
  }

  get #partPath(): string {
    return join(this.#folder, this.#part);
  }

  start(): Promise<void> {
    return this.#explained(async () => {
      const state = this.#context.state as State | undefined;
      if (state && state.path !== this.#path) {
        const message = `The step began writing ${state.path} and now names ${this.#path}. Make the path from the job's identifying parameters, so that a restart finds its output.`;
        throw new TidemarkError("refused", "OUTPUT_CHANGED", message);
      }
      await mkdir(this.#folder, { recursive: true });
      this.#earlierParts = await readdir(this.#folder);
      // A part of a later generation may be that of a successor, if this owner has been replaced meanwhile.
      await this.#remove(
        this.#earlierParts.filter((part) => part !== state?.part && generationOf(part) <= generationOf(state?.part)),
      );
      // With "s", a write returns once it is on the disk.
      const handle = await open(this.#partPath, "as");
      this.#handle = handle;
      await syncFolder(this.#folder);
      await syncFolder(dirname(this.#folder));
      if (!state) return;
      // After a crash during or after `publish`, the output itself is the only copy.
      const source = this.#earlierParts.includes(state.part) ? join(this.#folder, state.part) : this.#path;
      if (!(await readCommitted(source, state, (block) => handle.appendFile(block)))) throw this.#damaged(state);
    });
  }

  append(items: Item[], given: Json | undefined): Promise<State> {
    return this.#explained(async () => {
      const state = given as State | undefined;
      const { text, layout } = this.#render(items, state?.layout);
      // A gzip file may be any number of gzip members in a row.
      const data = isGzipped(this.#path) ? await promisify(gzip)(text) : Buffer.from(text);
      const handle = await this.#cutTo(state);
      await handle.appendFile(data);
      this.#offered = true;
      return {
        path: this.#path,
        part: this.#part,
        bytes: (state?.bytes ?? 0) + data.length,
        crc32: crc32(data, state?.crc32 ?? 0),
        count: (state?.count ?? 0) + items.length,
        layout,
      };
    });
  }

  publish(given: Json | undefined): Promise<void> {
    return this.#explained(async () => {
      const state = (given as State | undefined) ?? (await this.append([], undefined));
      await (await this.#cutTo(state)).datasync();
      const hash = createHash("sha256");
      if (!(await readCommitted(this.#partPath, state, (block) => hash.update(block)))) throw this.#damaged(state);
      const manifest = {
        file: basename(this.#path),
        size: state.bytes,
        sha256: hash.digest("hex"),
        count: state.count,
      };
      await using(`${this.#partPath}.json`, "w", async (handle) => {
        await handle.writeFile(`${JSON.stringify(manifest, null, 2)}\n`);
        await handle.datasync();
      });
      await this.#moveIntoPlace();
      await this.#remove(this.#earlierParts);
    });
  }

  async close(): Promise<void> {
    await this.#handle?.close();
    await this.#remove([`${this.#part}.json`, ...(this.#offered ? [] : [this.#part])]);
    // This fails, as it should, while the folder holds a part.
    await rmdir(this.#folder).catch(() => {});
  }

  /**
   * A manifest never stands beside another file than its own: the old one goes first, and instances that aim at one
   * path take turns. The timeout ends the turn of a process that freezes in it.
   */
  async #moveIntoPlace(): Promise<void> {
    const manifestPath = `${this.#path}.manifest.json`;
    await this.#context.sql.begin(async (sql) => {
      await sql`select set_config('idle_in_transaction_session_timeout', '5s', true),
        pg_advisory_xact_lock(hashtextextended(${`tidemark file ${basename(this.#path)}`}, 0))`;
      // Should a successor have published and cleared the folder, this fails before anything is touched.
      await access(this.#partPath);
      await rm(manifestPath, { force: true });
      await rename(this.#partPath, this.#path);
      await rename(`${this.#partPath}.json`, manifestPath);
    });
    await syncFolder(dirname(this.#path));
  }

  /** Drops what lies beyond `state`. Truncating a file that is too short would pad it with NULs. */
  async #cutTo(state: State | undefined): Promise<FileHandle> {
    const handle = this.#handle as FileHandle;
    // Waiting for the thread pool would hold the write back until the next chunk has been read.
    const { size } = fstatSync(handle.fd);
    if (state && size < state.bytes) throw this.#damaged(state);
    if (size > (state?.bytes ?? 0)) await handle.truncate(state?.bytes ?? 0);
    return handle;
  }

  async #remove(parts: string[]): Promise<void> {
    await Promise.all(parts.map((part) => rm(join(this.#folder, part), { force: true })));
  }

  #damaged(state: State): TidemarkError {
    const message = `The ${state.count} items already written for ${this.#path} are missing or damaged in ${join(this.#folder, state.part)}. Every node must see the same folder. Restore that file and restart, or abandon this execution and export as another instance.`;
    return new TidemarkError("refused", "OUTPUT_DAMAGED", message);
  }

  async #explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (cause) {
      // The driver marks its own errors with `query`.
      if (!(cause instanceof Error && "syscall" in cause && !("query" in cause))) throw cause;
      const full = ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(cause) ?? "");
      const wayOut = full ? "Make room" : "Check the path and its permissions";
      const message = `Cannot write ${this.#path}: ${cause.message}. ${wayOut}, then restart: the step goes on from its last chunk.`;
      throw new TidemarkError("unavailable", full ? "DISK_FULL" : "FILE_UNWRITABLE", message, { cause });
    }
  }
}

export function fileWriter<Item>(kind: string, path: string, render: Render<Item>): Writer<Item> {
  return {
    kind,
    async open(context) {
      const writer = new FileWriter(path, render, context);
      try {
        await writer.start();
      } catch (error) {
        await writer.close().catch(() => {});
        throw error;
      }
      return writer;
    },
  };
}
