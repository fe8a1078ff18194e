import { Argument, type Command } from "commander";
import { apiAction, printBody } from "../local-api.ts";
import { parseJson } from "../options.ts";
import { printJson } from "../terminal/output.ts";

export function register(program: Command): void {
  apiAction<object, [string, string, unknown]>(
    program
      .command("api")
      .description("call any route of the JSON API, with no server or login")
      .addArgument(new Argument("<method>").choices(["GET", "POST", "PUT", "DELETE"]))
      .argument("<path>", "under /api/v1, such as /overview")
      .argument("[body]", "JSON", parseJson),
    async (api, _, method, path, body) => {
      const response = await api.send(method, path, body);
      if (response.headers.get("content-type")?.includes("json")) printJson(await response.json());
      else await printBody(response);
    },
  );
}
