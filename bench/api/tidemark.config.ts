import { defineConfig, defineJob } from "tidemark";
import chunks from "../chunks/tidemark.config.ts";
import { JOBS } from "./history.ts";

/** The jobs of the seeded history, which never run, and the chunk benchmark's, which do. */
const seeded = Array.from({ length: JOBS }, (_, index) => defineJob({ name: `job-${index}`, run: () => {} }));

export default defineConfig({ jobs: [...seeded, ...chunks.jobs] });
