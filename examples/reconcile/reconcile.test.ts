import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/connectors.ts";
import { engineForFile } from "../../test/support/engine.ts";
import config from "./tidemark.config.ts";

const engine = engineForFile();
const [reconcile] = config.jobs;

test("the statement is matched against the ledger and the exceptions are exported, also on a redo", async () => {
  const params = { day: "2027-01-04", inbox: join(import.meta.dirname, "inbox"), outbox: scratchFolder() };
  for (const request of [{}, { redo: "corrected statement" }]) {
    expect(await engine.run(reconcile, params, request)).toMatchObject({
      status: "COMPLETED",
      result: { lines: 7, unreadable: 1, exceptions: 4 },
    });
    expect(readFileSync(join(params.outbox, "exceptions-2027-01-04.csv"), "utf8").split("\n")).toEqual([
      "reference,problem,bank_amount,ledger_amount,text",
      `FEE-0104,not in the ledger,-12.50,,"'=Account fee"`,
      'INV-1002,paid more than once,179.80,89.90,"Invoice 1002 / Invoice 1002; second transfer"',
      "INV-1003,amounts differ,421.40,430.00,Invoice 1003 less discount",
      "INV-1004,not paid,,75.50,",
      "",
    ]);
  }
});
