import { expect, test } from "vitest";
import { frozenAmong, runnerAmong } from "./frozen.ts";
import { reachOf } from "./reach.ts";

const scripts = { test: "npm run unit", unit: "node all.js src/app.js", preunit: "sh ci/prepare.sh", b: "node b.js" };
const files = { "run-tests.sh": "npm test", "package.json": JSON.stringify({ scripts }) };
const guard = {
  ...reachOf("sh ./run-tests.sh", ".", ["."], (path) => files[path]),
  tests: ["check.js"],
  planned: ["src/app.js", "ci/prepare.sh"],
};
const unitBecomes = (line) => ({
  path: "package.json",
  change: "changed",
  patch: `-{"test":"x","unit":"node all.js"}\n+{"test":"x","unit":"${line}"}\n`,
});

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
  [true, unitBecomes("true")],
  [true, { path: "package.json", change: "changed", patch: '+  "postunit": "x",\n' }],
  [true, { path: "all.js", change: "changed" }],
  [true, { path: "ci/prepare.sh", change: "changed" }],
  [false, { path: "src/app.js", change: "changed" }],
  [false, { path: "b.js", change: "changed" }],
  [false, { path: "src/new.test.ts", change: "added" }],
  [false, { path: "src/latest.ts", change: "changed" }],
  [false, { path: "src/contest/a.ts", change: "changed" }],
])("frozen is %s for %j", (frozen, change) => {
  expect(frozenAmong([change], guard).length > 0).toBe(frozen);
});

test("the test writer may add a new test to a script, and nothing else", () => {
  const added = { path: "a.test.js", change: "added" };
  expect(runnerAmong([added, unitBecomes("node all.js a.test.js")], guard)).toEqual([]);
  expect(runnerAmong([added, unitBecomes("echo a.test.js")], guard)).toEqual(["package.json"]);
});
