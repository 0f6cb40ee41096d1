import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

test.each([
  [["bash", "-e", "-c", "false | tail -1"]],
  [["bash", "-euo", "pipefail", "-c", "false || true"]],
  [["sh", "-ce", "false | cat"]],
  [["bash", "-c", "! false"]],
  ['eval "false | cat"'],
])("a failure that %j hides is never a pass", async (command) => {
  const pack = await openPack(tempRepo());
  expect(await pack.run({ command, family: "test" })).toMatchObject({ exitCode: 0, evidence: { outcome: "unknown" } });
});

test("a command keeps the family that it was given", async () => {
  const pack = await openPack(tempRepo({ "t.sh": "exit 1" }));
  await pack.run({ command: "sh t.sh", family: "test" });
  expect((await pack.run({ command: "sh t.sh" })).evidence).toMatchObject({ family: "test", outcome: "failed" });
});

test("a failing run keeps its own result when another run takes its key meanwhile", async () => {
  const repo = tempRepo();
  const pack = await openPack(repo);
  const started = {};
  const running = new Promise((resolve) => Object.assign(started, { resolve }));
  const command = "echo waiting; until [ -e go ]; do sleep 0.02; done; exit 3";
  const slow = pack.run({ command, key: "k" }, { onOutput: () => started.resolve() });
  await running;
  await pack.run({ command: "true", key: "k" });
  repo.write({ go: "" });
  expect(await slow).toMatchObject({ exitCode: 3, evidence: { addedDuring: ["go"] } });
  expect((await pack.listEvidence()).evidence.map(({ exitCode }) => exitCode)).toEqual([0, 3]);
});

test("a secret argument that holds a quote is redacted whole", async () => {
  const pack = await openPack(tempRepo());
  const { evidence } = await pack.run({
    command: ["true", "--password", "it's-my-Secret99", "--token=it's-Secret98", "it's fine"],
  });
  expect(evidence.command).not.toContain("Secret");
  expect(evidence.command).toContain("s fine");
});
