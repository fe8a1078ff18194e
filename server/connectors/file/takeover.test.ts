import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/support/connectors.ts";
import { databaseForFile } from "../../../test/support/database.ts";
import { startNodeProcess } from "../../../test/support/process.ts";
import { launchJob } from "../../operations/executions.ts";
import config from "./takeover.fixture.ts";

const database = databaseForFile();

test("zombie-file: a frozen exporter that thaws during its successor's run leaves no trace", async ({
  onTestFinished,
}) => {
  const start = async (OWNER) => {
    const fixture = new URL("takeover.fixture.ts", import.meta.url);
    const node = await startNodeProcess({
      config: fixture,
      url: database.settings.url,
      worker: { heartbeatMs: 200 },
      env: { OWNER },
    });
    onTestFinished(node.kill);
    return node;
  };
  const folder = scratchFolder();
  const path = join(folder, "out.csv");
  const zombie = await start("zombie");
  await launchJob(
    { database, config, actor: { name: "tester", role: "admin" } },
    { job: "export-ids", params: { path } },
  );
  await zombie.waitFor("freezing");
  const successor = await start("successor");
  await successor.waitFor("holding");
  zombie.thaw();
  await zombie.waitFor("left");
  successor.send("go on");
  await successor.waitFor("left");
  expect(readFileSync(path, "utf8")).toBe(
    "id,owner\n1,zombie\n2,zombie\n3,successor\n4,successor\n5,successor\n6,successor\n",
  );
  expect(readdirSync(folder)).toEqual(["out.csv", "out.csv.manifest.json"]);
});
