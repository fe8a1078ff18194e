import type { Actor } from "../roles.ts";

/** Whoever can run the command line has the database's credentials, so no role would hold them back. */
export const CLI_ACTOR: Actor = { name: "cli", role: "admin" };
