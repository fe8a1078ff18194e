import type { Command } from "commander";
import type { Problem } from "../../insight/views/system.ts";
import { apiAction } from "../local-api.ts";
import { describeDiagnosis } from "../terminal/diagnosis.ts";
import { inert, printResult } from "../terminal/output.ts";

function describeProblem({ title, diagnosis, subject }: Problem): string {
  return `${inert(title)}\n${describeDiagnosis(diagnosis, subject)}`;
}

export function register(program: Command): void {
  apiAction(program.command("problems").description("list what needs attention, worst first"), async (api, options) => {
    const problems = await api.call("GET /problems");
    printResult(options, problems, problems.items.map(describeProblem).join("\n\n") || "Nothing needs attention.");
  });
}
