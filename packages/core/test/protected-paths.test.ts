import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function started(writeScope) {
  const repo = tempRepo({ "src/encoding.ts": "1\n", "src/pay.ts": "1\n", "web/cart.ts": "1\n" });
  const pack = await openPack(repo);
  await pack.startTask({ title: "Pay", writeScope, nextActions: ["Go"] });
  const refused = async () => {
    const files = ["src/encoding.ts", "src/pay.ts", "web/cart.ts"];
    const verdicts = await Promise.all(files.map((file) => pack.gate({ files: [file] })));
    return files.filter((_, at) => !verdicts[at].ok);
  };
  return { repo, pack, refused };
}

test.each([
  [["!./src/encoding.ts"], ["src/encoding.ts"]],
  [
    ["src", "!src/enc*"],
    ["src/encoding.ts", "web/cart.ts"],
  ],
  [
    ["!src", "src/pay.ts", "web"],
    ["src/encoding.ts", "src/pay.ts"],
  ],
])("under the scope %j the gate refuses %j", async (scope, files) => {
  expect(await (await started(scope)).refused()).toEqual(files);
});

test("an edit of a protected path is a finding, until the protection is removed", async () => {
  const { repo, pack, refused } = await started(["!src/encoding.ts"]);
  repo.write({ "src/encoding.ts": "2\n", "src/pay.ts": "2\n" });
  expect((await pack.auditTask()).findings).toMatchObject([{ message: "The write scope protects src/encoding.ts." }]);
  await pack.updateTask({ remove: ["write-scope=!./src/encoding.ts"] });
  expect(await refused()).toEqual([]);
});

test("a protected path is left to another task without an overlap", async () => {
  const { pack } = await started(["src", "!src/encoding.ts"]);
  const start = async (path) => (await pack.startTask({ title: path, writeScope: [path], parked: true })).findings;
  expect((await start("src/encoding.ts")).map(({ code }) => code)).not.toContain("scope-overlap");
  expect((await start("src/pay.ts")).map(({ code }) => code)).toContain("scope-overlap");
});

test("a decision's reason is in the resume, the report and the search", async () => {
  const { pack } = await started([]);
  await pack.recordDecision({ text: "Retry in the queue", reason: "It has the order id" });
  const said = "Retry in the queue — why: It has the order id";
  expect((await pack.resume()).markdown).toContain(said);
  expect((await pack.report()).markdown).toContain(said);
  expect((await pack.search({ query: "order" })).hits).toHaveLength(1);
});
