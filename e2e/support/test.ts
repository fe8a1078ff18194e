import { test as base, expect } from "@playwright/test";
import { withEngine } from "./engine.ts";

export { expect };

export const test = base.extend({
  /** One engine serves a worker's tests, so they name their own windows and triggers. */
  sharedEngine: [({ browserName: _ }, use) => withEngine({}, use), { scope: "worker", timeout: 120_000 }],
  engine: ({ sharedEngine }, use) => use(sharedEngine),
  /** Null for a visitor who has not logged in. */
  role: ["admin", { option: true }],
  baseURL: ({ engine }, use) => use(engine.url),
  /** Every test also fails on an uncaught error, a breach of the content security policy or an `alert`. */
  async page({ page, engine, role }, use) {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`A script opened ${dialog.type()}`) && dialog.dismiss());
    page.on("console", (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
    if (role) await engine.logIn(page.context(), role);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** For tests that count everything there is, or that change it for all. */
export function testWithOwnEngine(config?) {
  return test.extend({ engine: ({ browserName: _ }, use) => withEngine({ config }, use) });
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const dialog = (page) => page.getByRole("dialog");
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const status = (page) => page.getByRole("status", { name: /^(Status|State)$/ });
export const rows = (page, table) => page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

/** The value beside a label in a list of facts. */
export const fact = (scope, label) => scope.locator(`dt:text-is("${label}") + dd`);

/** Presses a dialog's confirming button, and waits for the dialog to go. */
export async function confirm(page, name) {
  await button(dialog(page), name).click();
  await expect(dialog(page)).toBeHidden();
}
