import { expect, test } from "vitest";
import { frozenAmong } from "./frozen.ts";

test.each([
  [true, { path: "check.js", change: "changed" }],
  [true, { path: "src/old.test.ts", change: "removed" }],
  [true, { path: "src/parked.ts", from: "pkg/a_test.go", change: "renamed" }],
  [true, { path: "tests/conftest.py", change: "added" }],
  [true, { path: "run-tests.sh", change: "changed" }],
  [true, { path: "package.json", change: "changed", patch: '-  "test": "vitest"\n+  "test": "true"\n' }],
  [true, { path: "package.json", change: "changed", patch: '-{"a":1,"test":"x"}\n+{"a":1,"test":"true"}\n' }],
  [
    false,
    { path: "package.json", change: "changed", patch: '-  "test": "vitest"\n+  "test": "vitest",\n+  "b": "c"\n' },
  ],
  [false, { path: "src/new.test.ts", change: "added" }],
  [false, { path: "src/latest.ts", change: "changed" }],
  [false, { path: "src/contest/a.ts", change: "changed" }],
])("frozen is %s for %j", (frozen, change) => {
  expect(frozenAmong([change], ["check.js"], "sh ./run-tests.sh").length > 0).toBe(frozen);
});
