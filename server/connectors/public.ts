export { arrayReader } from "./array-reader.ts";
export { type Batch, type BatchContext, defineReader, type ReaderDefinition } from "./define-reader.ts";
export { BadRecordError } from "./errors.ts";
export { type KeyRange, type KeyRangesOptions, keyRanges } from "./table/key-ranges.ts";
export { type TableReaderOptions, tableReader } from "./table/table-reader.ts";
export { type TableWriterOptions, tableWriter } from "./table/table-writer.ts";
export { JSON_NULL, RawJson } from "./values/exact-json.ts";
