import type { BadRecord, ReadChunk, Reader, ReaderContext } from "../../batch/contracts.ts";
import { BadRecordError, inputChanged } from "../errors.ts";
import { InputFile } from "./input-file.ts";
import { type TextBlock, textBlocks } from "./lines.ts";

/** One record as it stands in the file, and the line on which it begins. */
export interface FileRecord<Raw> {
  line: number;
  raw: Raw;
}

export interface RecordBlock<Raw> {
  records: FileRecord<Raw>[];
  /** The text that they came from. */
  source: TextBlock;
}

/** A file of some format, opened. Records are only counted on the way to a checkpoint, and converted after it. */
export interface RecordSource<Raw, Item> {
  blocks: AsyncIterator<RecordBlock<Raw>>;
  /** Throws a BadRecordError for a fault of this record alone. */
  convert(record: FileRecord<Raw>): Item;
}

type FileFormat<Raw, Item> = (text: AsyncGenerator<TextBlock>) => Promise<RecordSource<Raw, Item>>;

/** `records` counts bad ones too. `line` is where the last of them begins. */
type Checkpoint = { size: number; sha256: string; records: number; line: number };

type Entry<Item> = { line: number; item: Item; error?: undefined } | { line: number; error: Error; raw: unknown };

/**
 * This much is read once before the first chunk. A file that ends within it has an exact total from the start, and a
 * fault of the whole file that shows within it is met before anything is committed.
 */
const PREVIEW_CHARACTERS = 2_000_000;
const PREVIEW_RECORDS = 50_000;

/** `report` is told how many records lie in what share of the file, or undefined for the share at its end. */
type PassContext = Pick<ReaderContext, "size" | "signal"> & { report(records: number, share?: number): void };

/** Passes on only what rests on more of the file than what was reported before. */
function bestReport(report: ReaderContext["report"]): PassContext["report"] {
  let most = 0;
  return (records, share) => {
    if (share === undefined) report({ total: records });
    else if (records > most) report({ total: Math.round(records / share), estimated: true });
    most = Math.max(most, records);
  };
}

/** One pass over a file. */
class FileReader<Raw, Item> {
  readonly checkpoint: Checkpoint;
  readonly #file: InputFile;
  readonly #source: RecordSource<Raw, Item>;
  readonly #context: PassContext;
  #queue: Entry<Item>[] = [];
  #head = 0;
  /** Records met so far, and records handed out. */
  #met = 0;
  #handedOut: number;
  #ended = false;

  constructor(file: InputFile, source: RecordSource<Raw, Item>, checkpoint: Checkpoint, context: PassContext) {
    this.checkpoint = checkpoint;
    this.#file = file;
    this.#source = source;
    this.#context = context;
    this.#handedOut = checkpoint.records;
  }

  /** Keeps no record: V8 would learn that records live long, and allocate all later ones in its old space. */
  async preview(): Promise<void> {
    let characters = 0;
    while (!this.#ended && characters < PREVIEW_CHARACTERS && this.#met < PREVIEW_RECORDS) {
      characters += await this.#readBlock();
      this.#queue = [];
    }
  }

  async read(): Promise<ReadChunk<Item> | null> {
    const { size } = this.#context;
    if (this.#queue.length - this.#head < size) {
      this.#queue = this.#queue.slice(this.#head);
      this.#head = 0;
      while (!this.#ended && this.#queue.length < size) await this.#readBlock();
    }
    const entries = this.#queue.slice(this.#head, this.#head + size);
    const last = entries.at(-1);
    if (!last) return null;
    this.#head += entries.length;
    this.#handedOut += entries.length;
    const items: Item[] = [];
    const lines: number[] = [];
    const bad: BadRecord[] = [];
    for (const entry of entries) {
      if (entry.error) bad.push({ ...entry, index: items.length });
      else {
        items.push(entry.item);
        lines.push(entry.line);
      }
    }
    return { items, lines, bad, checkpoint: { ...this.checkpoint, records: this.#handedOut, line: last.line } };
  }

  /** Returns the length of the text that it read. */
  async #readBlock(): Promise<number> {
    const { signal, report } = this.#context;
    signal.throwIfAborted();
    const next = await this.#source.blocks.next();
    const { records: passed, line } = this.checkpoint;
    if (next.done) {
      if (this.#met < passed) throw this.#readDifferently();
      this.#ended = true;
      report(this.#met);
      return 0;
    }
    for (const record of next.value.records) {
      this.#met++;
      if (this.#met > passed) this.#queue.push(this.#entry(record));
      else if (this.#met === passed && record.line !== line) throw this.#readDifferently();
    }
    const { progress, text } = next.value.source;
    report(this.#met, progress || 1);
    return text.length;
  }

  #entry(record: FileRecord<Raw>): Entry<Item> {
    try {
      return { line: record.line, item: this.#source.convert(record) };
    } catch (error) {
      if (error instanceof BadRecordError) return { line: record.line, error, raw: record.raw };
      throw error;
    }
  }

  #readDifferently(): Error {
    const { records, line } = this.checkpoint;
    return inputChanged(
      `With the reader's present options, record ${records} of ${this.#file.path} is not on line ${line}`,
    );
  }
}

/** A file that nothing was taken from may be replaced: that is how a wrong header is put right. */
async function startingPoint(file: InputFile, { checkpoint, signal }: ReaderContext): Promise<Checkpoint> {
  const saved = checkpoint as Checkpoint | undefined;
  const { size, path } = file;
  if (!saved?.records) return { size, sha256: await file.sha256(signal), records: 0, line: 0 };
  if (saved.size !== size) throw inputChanged(`${path} has changed: it had ${saved.size} bytes and now has ${size}`);
  if (saved.sha256 !== (await file.sha256(signal))) throw inputChanged(`${path} has changed: its checksum differs`);
  return saved;
}

/** Resumes by counting records from the file's start, which also serves gzip and every encoding. */
export function fileReader<Raw, Item>(
  kind: string,
  path: string,
  encoding: string,
  format: FileFormat<Raw, Item>,
): Reader<Item> {
  return {
    kind,
    describe(checkpoint) {
      const { records, line } = checkpoint as Checkpoint;
      return records === 0 ? "the start" : `line ${line}`;
    },
    async open(context) {
      const file = await InputFile.open(path);
      const [previewText, text] = [textBlocks(file, encoding), textBlocks(file, encoding)];
      const close = async (): Promise<void> => {
        await Promise.all([previewText.return(undefined), text.return(undefined)]);
        await file.close();
      };
      try {
        const checkpoint = await startingPoint(file, context);
        const report = bestReport(context.report);
        const open = async (blocks: typeof text): Promise<FileReader<Raw, Item>> =>
          new FileReader(file, await format(blocks), checkpoint, { ...context, report });
        await (await open(previewText)).preview();
        await previewText.return(undefined);
        const reader = await open(text);
        return { checkpoint, read: () => reader.read(), close };
      } catch (error) {
        await close();
        throw error;
      }
    },
  };
}
