import { readdirSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/package.ts";
import * as library from "../../server/index.ts";
import { blocksOf } from "./blocks.ts";

const pages = ["README.md", ...readdirSync(packagePath("docs")).map((name) => `docs/${name}`)];

/** Each sample is a module. Those of one page share a folder, so that one can import another by its title. */
function samples() {
  const files = new Map();
  for (const page of pages.filter((name) => name.endsWith(".md"))) {
    for (const { language, title, code, line } of blocksOf(page)) {
      if (language !== "ts" && language !== "tsx") continue;
      const path = (name) => packagePath("test/docs", page.replaceAll("/", "-"), name);
      files.set(path(title && !files.has(path(title)) ? title : `${line}.${language}`), { page, line, code });
    }
  }
  return files;
}

test("every TypeScript sample in the README and the docs type-checks", { timeout: 180_000 }, () => {
  const files = samples();
  expect(files.size).toBeGreaterThan(10);
  const exports = Object.keys(library).map((name) => `declare const ${name}: typeof import("tidemark").${name};`);
  const sources = new Map([
    [packagePath("test/docs/exports.d.ts"), exports.join("\n")],
    ...[...files].map(([path, { code }]) => [path, `${code}export {};`]),
  ]);
  const { config } = ts.readConfigFile(packagePath("tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(
    { ...config.compilerOptions, incremental: false },
    packagePath(),
  );
  // Samples are held to `strict`, as in most users' projects.
  Object.assign(options, { pathsBasePath: packagePath(), noUncheckedIndexedAccess: false });
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => sources.has(path) || ts.sys.fileExists(path);
  host.directoryExists = undefined;
  const roots = [...sources.keys(), packagePath("test/docs/preamble.ts")];
  const program = ts.createProgram(roots, options, host);

  const errors = roots.flatMap((path) => {
    const file = program.getSourceFile(path);
    const { page = path, line = 0 } = files.get(path) ?? {};
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, messageText }) =>
        `${page}:${line + 1 + file.getLineAndCharacterOfPosition(start).line}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
  });
  expect(errors).toEqual([]);
});
