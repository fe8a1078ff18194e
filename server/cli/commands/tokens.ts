import type { Command } from "commander";
import type { Role } from "../../roles.ts";
import { apiAction } from "../local-api.ts";
import { roleOption, wholeNumber } from "../options.ts";
import { time } from "../terminal/format.ts";
import { note, printResult } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";

export function register(program: Command): void {
  const tokens = program.command("tokens").description("manage API tokens");

  apiAction(tokens.command("list").description("list tokens"), async (api, options) =>
    printList(options, await api.call("GET /tokens"), {
      NAME: (token) => token.name,
      ROLE: (token) => token.role,
      CREATED: (token) => time(token.createdAt),
      EXPIRES: (token) => time(token.expiresAt),
      "LAST USED": (token) => time(token.lastUsedAt),
    }),
  );

  apiAction<{ role: Role; days?: number }, [string]>(
    tokens
      .command("create")
      .description("create a token and print it, this once")
      .argument("<name>")
      .addOption(roleOption().default("viewer"))
      .option("--days <n>", "let it expire after this many days", wholeNumber(1, 3650)),
    async (api, { json, role, days }, name) => {
      const { token } = await api.call("POST /tokens", { body: { name, role, expiresInDays: days } });
      printResult({ json }, { name, role, token }, token);
      note(`It has the ${role} role, and will not be shown again. Send it as "Authorization: Bearer <token>".`);
    },
  );

  apiAction<object, [string]>(
    tokens.command("revoke").description("revoke a token").argument("<name>"),
    async (api, options, name) => {
      await api.call("DELETE /tokens/{name}", { params: { name } });
      printResult(options, { name }, `Revoked ${name}.`);
    },
  );
}
