import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactDate } from "./exact-date.ts";

test("its JSON is a Date's, with the microseconds", () => {
  fc.assert(
    fc.property(fc.date({ noInvalidDate: true }), (date) => {
      expect(ExactDate.at(date.getTime(), 0).toJSON()).toBe(date.toJSON());
      expect(ExactDate.at(date.getTime(), 7).toJSON()).toBe(date.toJSON().replace("Z", "007Z"));
    }),
  );
});
