import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function working(gateMode = "warn") {
  const repo = tempRepo({ "a.js": "1", "README.md": "hello" });
  const pack = await openPack(repo);
  repo.write({ ".agentpack/config.json": JSON.stringify({ packFormat: 1, gateMode }) });
  await pack.startTask({ title: "Work" });
  const check = (family, command = "true") => pack.run({ command, family });
  return { repo, pack, check };
}

test.each([
  ["a fresh pass", "passed", ({ check }) => check("test")],
  [
    "a pass and then a failed verdict",
    "unknown",
    async ({ check, pack }) => {
      await check("test");
      await pack.verifyTask();
      await pack.verifyTask({ status: "failed" });
    },
  ],
  ["nothing", "unknown", async () => {}],
  ["a command that is no check", "unknown", ({ check }) => check("other")],
  ["a reported pass", "unknown", ({ pack }) => pack.addEvidence({ content: "ok", command: "npm test", exitCode: 0 })],
  ["a pass behind a pipe", "unknown", ({ check }) => check("test", "false | cat")],
  ["a pass and then an edit", "unknown", ({ check, repo }) => check("test").then(() => repo.write({ "a.js": "2" }))],
  [
    "a failure and then another check's pass",
    "unknown",
    ({ check }) => check("test", "false").then(() => check("test")),
  ],
  [
    "a stale test and a fresh lint",
    "unknown",
    async ({ check, repo }) => {
      await check("test");
      repo.write({ "a.js": "2" });
      await check("lint");
    },
  ],
  [
    "a failure that the same check has since answered",
    "passed",
    async ({ check, repo }) => {
      await check("test", "grep -q 2 a.js");
      repo.write({ "a.js": "2" });
      await check("test", "grep -q 2 a.js");
    },
  ],
])("closing after %s records %s", async (_, status, work) => {
  const story = await working();
  await work(story);
  const { passport, findings } = await story.pack.closeTask();
  expect(passport).toMatchObject({ status: "completed", verification: { status } });
  expect(findings.map(({ code }) => code)).toEqual(status === "passed" ? [] : ["unverified-close"]);
});

test("in block mode an unverified task closes only with an acceptance note", async () => {
  const { pack } = await working("block");
  await expect(pack.closeTask()).rejects.toMatchObject({ code: "unverified" });
  const { passport } = await pack.closeTask({ accept: "Checked by eye" });
  expect(passport.verification).toMatchObject({ status: "accepted", summary: "Checked by eye" });
});

test("a change to documentation alone does not block closing", async () => {
  const { pack, repo, check } = await working("block");
  await check("test");
  repo.write({ "README.md": "hello again" });
  const { passport, findings } = await pack.closeTask();
  expect([passport.verification.status, findings]).toEqual(["passed", []]);
});
