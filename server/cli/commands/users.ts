import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { read } from "read";
import { TidemarkError } from "../../../lib/errors.ts";
import { consoleUrl } from "../../http/guard.ts";
import { createLoginLink } from "../../operations/sessions.ts";
import type { Role } from "../../roles.ts";
import { apiAction } from "../local-api.ts";
import { hostOption, portOption, roleOption, wholeNumber } from "../options.ts";
import { time } from "../terminal/format.ts";
import { printResult } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";

type Name = [name: string];

/** Never an argument, which other users can see and the shell's history keeps. */
async function readPassword(): Promise<string> {
  if (!process.stdin.isTTY) return (await text(process.stdin)).replace(/\r?\n$/, "");
  const ask = (prompt: string): Promise<string> =>
    read({ prompt, silent: true, output: process.stderr }).finally(() => process.stderr.write("\n"));
  const password = await ask("Password:");
  if (password === (await ask("Again:"))) return password;
  throw new TidemarkError("invalid", "PASSWORDS_DIFFER", "The two passwords differ. Nothing was changed.");
}

function addAccounts(users: Command): void {
  apiAction(users.command("list").description("list users"), async (api, options) =>
    printList(options, await api.call("GET /users"), {
      NAME: (user) => user.name,
      ROLE: (user) => user.role,
      CREATED: (user) => time(user.createdAt),
      "LAST LOGIN": (user) => time(user.lastLoginAt),
    }),
  );

  apiAction<{ role?: Role }, Name>(
    users
      .command("create")
      .description("create a user, with a password from a prompt or stdin; the first is an admin, later ones viewers")
      .argument("<name>")
      .addOption(roleOption()),
    async (api, options, name) => {
      const role = options.role ?? ((await api.call("GET /users")).items.length === 0 ? "admin" : "viewer");
      await api.call("POST /users", { body: { name, role, password: await readPassword() } });
      printResult(options, { name, role }, `Created ${name} with the ${role} role.`);
    },
  );

  apiAction<object, Name>(
    users.command("password").description("set a user's password, which ends their sessions").argument("<name>"),
    async (api, options, name) => {
      await api.call("PUT /users/{name}", { params: { name }, body: { password: await readPassword() } });
      printResult(options, { name }, `Set the password of ${name}.`);
    },
  );

  apiAction<object, [string, Role]>(
    users.command("role").description("make a user a viewer, an operator or an admin").arguments("<name> <role>"),
    async (api, options, name, role) => {
      await api.call("PUT /users/{name}", { params: { name }, body: { role } });
      printResult(options, { name, role }, `${name} now has the ${role} role.`);
    },
  );

  apiAction<object, Name>(
    users.command("delete").description("delete a user and their sessions").argument("<name>"),
    async (api, options, name) => {
      await api.call("DELETE /users/{name}", { params: { name } });
      printResult(options, { name }, `Deleted ${name}.`);
    },
  );
}

function addLogins(users: Command): void {
  apiAction<{ host: string; port: number }>(
    users
      .command("link")
      .description("print a link that logs in once, as an admin")
      .addOption(portOption())
      .addOption(hostOption()),
    async ({ database, project }, { json, host, port }) => {
      const loginLink = await createLoginLink(database, consoleUrl(project.config.console, host, port));
      printResult({ json }, { loginLink }, loginLink);
    },
  );

  apiAction(users.command("sessions").description("list open sessions"), async (api, options) =>
    printList(options, await api.call("GET /sessions"), {
      ID: (session) => session.id,
      USER: (session) => session.user,
      "LAST SEEN": (session) => time(session.lastSeenAt),
      EXPIRES: (session) => time(session.expiresAt),
      BROWSER: (session) => session.userAgent,
    }),
  );

  apiAction<object, [number]>(
    users.command("logout").description("revoke a session").argument("<id>", "the session's id", wholeNumber(0)),
    async (api, options, id) => {
      await api.call("DELETE /sessions/{id}", { params: { id } });
      printResult(options, { id }, `Revoked session ${id}.`);
    },
  );
}

export function register(program: Command): void {
  const users = program.command("users").description("manage the console's users and sessions");
  addAccounts(users);
  addLogins(users);
}
