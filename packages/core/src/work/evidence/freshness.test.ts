import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

const latest = async (pack) => (await pack.listEvidence()).evidence.at(-1);

test("a file that changed while the command ran makes it stale, and one that it only added does not", async () => {
  const pack = await openPack(tempRepo({ "a.js": "1" }));
  await pack.run({ command: "echo report > report.xml" });
  expect(await latest(pack)).toMatchObject({ freshness: "fresh" });
  await pack.run({ command: "echo 2 > a.js" });
  expect(await latest(pack)).toMatchObject({ freshness: "stale", changedSince: ["a.js"], changedDuring: ["a.js"] });
});

test("paths in evidence.ignore do not make a check stale", async () => {
  const repo = tempRepo({ "a.js": "1" });
  const pack = await openPack(repo);
  repo.write({ ".agentpack/config.json": '{"packFormat":1,"evidence":{"ignore":["./coverage/","**/*.snap"]}}' });
  await pack.run({ command: "true" });
  repo.write({ "coverage/index.html": "x", "src/a.snap": "x" });
  expect(await latest(pack)).toMatchObject({ freshness: "fresh" });
  repo.write({ "coverage2/a.js": "x" });
  expect(await latest(pack)).toMatchObject({ freshness: "stale", changedSince: ["coverage2/a.js"] });
});

test("evidence whose manifest is gone is stale on other content, never fresh", async () => {
  const repo = tempRepo({ "a.js": "1" });
  const pack = await openPack(repo);
  await pack.run({ command: "true" });
  repo.remove(".agentpack/shadow.git/manifests");
  repo.write({ "a.js": "2" });
  expect(await latest(await openPack(repo))).toMatchObject({ freshness: "stale" });
});

test("evidence on the caller's word has unknown freshness", async () => {
  const pack = await openPack(tempRepo());
  await pack.addEvidence({ content: "12 passed", command: "npm test", exitCode: 0 });
  expect(await latest(pack)).toMatchObject({
    family: "test",
    outcome: "passed",
    origin: "reported",
    freshness: "unknown",
  });
});
