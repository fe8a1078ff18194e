import { expect, test } from "vitest";
import { pathAfterLogin } from "./paths.ts";

const origin = "https://console.example";

test("a login returns to the page that was asked for", () => {
  expect(pathAfterLogin("/executions?status=failed", origin)).toBe(`${origin}/executions?status=failed`);
});

test.each([
  null,
  "//other.example",
  "/\\other.example",
  "https://other.example/",
  "javascript:alert(1)",
  "http://[",
  `blob:${origin}/x`,
])("a login does not lead to %s", (next) => {
  expect(pathAfterLogin(next, origin)).toBe("/");
});
