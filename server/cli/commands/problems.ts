import type { Command } from "commander";
import type { Problem } from "../../insight/views/system.ts";
import { apiAction } from "../local-api.ts";
import { type SourceChoice, sourceOption } from "../source-choice.ts";
import { describeDiagnosis } from "../terminal/diagnosis.ts";
import { inert, printResult } from "../terminal/output.ts";

function describeProblem({ title, diagnosis, subject }: Problem, source?: string): string {
  return `${inert(title)}\n${describeDiagnosis(diagnosis, subject, source)}`;
}

export function register(program: Command): void {
  apiAction<SourceChoice>(
    program.command("problems").description("list what needs attention, worst first").addOption(sourceOption()),
    async (api, options) => {
      const problems = await api.call("GET /problems", { query: { source: options.source } });
      const text = problems.items.map((problem) => describeProblem(problem, options.source)).join("\n\n");
      printResult(options, problems, text || "Nothing needs attention.");
    },
  );
}
