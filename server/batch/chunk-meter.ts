import { channel } from "node:diagnostics_channel";

/** One chunk that committed, or that failed for good (`committed` is then false, and its items count for nothing). */
export interface ChunkMeasurement {
  job: string;
  /** For a partition, the partitioned step's name, so that the set of names stays bounded. */
  step: string;
  committed: boolean;
  /** From the previous commit, or the step's start, to this one. */
  durationMs: number;
  written: number;
  filtered: number;
  skipped: number;
  retries: number;
  rollbacks: number;
}

/** Subscribe to it for metrics or traces. With no subscriber it costs nothing. */
export const chunkChannel = channel("tidemark:chunk");
