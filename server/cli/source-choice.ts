// `--source`, for the commands that also work on an attached Java system.
import { Option } from "commander";

export interface SourceChoice {
  source?: string;
}

export function sourceOption(): Option {
  return new Option("--source <name>", "one of the config's `sources`, in place of Tidemark's own database");
}
