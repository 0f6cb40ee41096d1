import { expect, test } from "vitest";
import { project } from "./project.ts";

test("conclusions are listed at today's lines, diffed, removed and pruned", () => {
  const repo = project({ "a.ts": "one\ntwo\nthree\n", "b.ts": "moves\n", "c.ts": "goes\n" });
  for (const path of ["a.ts:1", "a.ts:2-3", "b.ts", "c.ts"]) repo.ok("source", "add", path, "--summary", "Known");
  repo.write({ "a.ts": "zero\nuno\ntwo\nthree\n" });
  repo.git("mv", "b.ts", "d.ts");
  repo.remove("c.ts");
  expect(repo.ok("source", "status")).toMatch(
    /changed +a.ts:1-1.*intact +a.ts:3-4.*moved +b.ts -> d.ts.*missing +c.ts/s,
  );
  expect(repo.ok("source", "diff", "a.ts")).toContain("-one\n+zero\n+uno\n");

  expect(repo.json("source", "remove", "a.ts:3-4").removed).toMatchObject([{ status: "intact" }]);
  expect(repo.cli(["source", "remove", "a.ts:3-4"]).code).toBe(1);
  expect(repo.cli(["source", "prune"]).code).toBe(2);
  expect(repo.json("source", "prune", "--missing").removed).toMatchObject([{ path: "c.ts" }]);
  expect(repo.json("source", "status").sources.map(({ status }) => status)).toEqual(["changed", "moved"]);
});
