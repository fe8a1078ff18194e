import { accessEndpoints } from "./access.ts";
import { batchEndpoints } from "./batch.ts";
import { schedulerEndpoints } from "./scheduler.ts";
import { systemEndpoints } from "./system.ts";

export const API_ROOT = "/api/v1";

/** Routes are tried in this order, so a fixed path comes before one with a parameter in its place. */
export const endpoints = { ...systemEndpoints, ...batchEndpoints, ...schedulerEndpoints, ...accessEndpoints };
