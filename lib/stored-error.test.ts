import fc from "fast-check";
import { expect, test } from "vitest";
import { summarizeError, toStoredError } from "./stored-error.ts";
import { isStorableText } from "./text.ts";

test("whatever is thrown, or assigned over an error's fields, has a stored form that PostgreSQL accepts", () => {
  const anything = fc.anything({ withBigInt: true, withNullPrototype: true, stringUnit: "binary" });
  const fields = fc.record({ message: anything, name: anything, stack: anything, code: anything, cause: anything });
  const thrown = fc.oneof(
    anything,
    fields.map((given) => Object.assign(new Error(), given)),
  );
  fc.assert(fc.property(thrown, (error) => isStorableText(summarizeError(toStoredError(error)))));
});

test.each([
  ["cannot reach postgres://app:p@ss@db:5432/app", "cannot reach postgres://app:***@db:5432/app"],
  ["host=db password=hunter2 user=app", "host=db password=*** user=app"],
  ["key s3cret was refused", "key *** was refused"],
])("masks %s", (message, masked) => {
  expect(toStoredError(new Error(message), ["s3cret"]).message).toBe(masked);
});
