import { once } from "node:events";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { BUG, FIX, REQUEST, shop, TEST_COMMAND, TESTS } from "./kit.ts";

const TESTED = [REQUEST, "--test-command", TEST_COMMAND];
const failures = ({ events }) => events.filter(({ ok }) => ok === false).map(({ summary }) => summary);
const warning = ({ events }, name) => events.find(({ code }) => code === name)?.message;

test("doing nothing and leaning on an ignored file fail; the commit is one, and holds the tested files", () => {
  const hidden = { "src/charge.js": "module.exports = require('../lib/n.js');\n", "lib/n.js": FIX["src/charge.js"] };
  const repo = shop({}, { ".gitignore": "lib/\n" });
  const code = [
    {},
    { write: hidden, sh: "git add -A && git commit -qm wip" },
    { write: { ...FIX, [repo.path("stray.txt")]: "x" }, sh: "git update-index --assume-unchanged src/charge.js" },
  ];
  repo.play({ code });
  const run = repo.run(...TESTED);
  expect(failures(run)).toEqual(["No file was changed.", expect.stringMatching(/clean checkout.*lib\/n\.js/)]);
  expect([run.last.outcome, repo.git("rev-list", "--count", `main..${run.last.branch}`)]).toEqual(["passed", "1"]);
  expect(repo.git("show", `${run.last.branch}:src/charge.js`)).toBe(FIX["src/charge.js"].trim());
  expect([warning(run, "own-tree-changed"), repo.read("stray.txt")]).toEqual([expect.stringContaining("stray"), "x"]);
});

test("a test command that leaves tests out gives the pack's verdict, and no pass", () => {
  const repo = shop({ quick: [{ write: FIX }] }, { ...TESTS, "test/other.test.js": "throw 1;\n" });
  const { last } = repo.run(REQUEST, "--quick", "--test-command", `node --test ${Object.keys(TESTS)[0]}`);
  expect(last).toMatchObject({ outcome: "unverified", message: expect.stringContaining("only some tests") });
});

test("a commit from which a hook unstaged the fix is taken back", () => {
  const repo = shop();
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\ngit reset -q -- src/charge.js\n" });
  chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  const { last } = repo.run(...TESTED);
  expect(last).toMatchObject({ outcome: "blocked", message: expect.stringContaining("src/charge.js") });
  expect(repo.git("rev-parse", last.branch)).toBe(repo.git("rev-parse", "main"));
});

test("a run from a subfolder tests there, where neither writer may change the runner", () => {
  const app = (unit) => ({ "app/package.json": JSON.stringify({ scripts: { test: "npm run unit", unit } }) });
  const tests = { "app/test/ok.test.js": 'require("node:test")("ok", () => {});\n' };
  const script = {
    "write-tests": [{ write: { ...tests, ...app("echo ok") } }, {}],
    code: [{ write: { "app/check.sh": "exit 0\n" } }, { write: FIX }],
  };
  const run = shop(script, { ...app("sh check.sh"), "app/check.sh": "node --test\n" }, "app").run(REQUEST);
  expect(failures(run)).toEqual([expect.stringContaining("app/package.json"), expect.stringContaining("app/check.sh")]);
  const message = expect.stringMatching(/before the change too.*leaves out src\/charge\.js/);
  expect(run.last).toMatchObject({ outcome: "unverified", message });
});

test("a quick fix that weakened a test is unverified, even after a kill, and its own commit is named", async () => {
  const [path] = Object.keys(TESTS);
  const repo = shop(
    {
      quick: [
        { write: { ...FIX, [path]: 'require("node:test")("ok", () => {});' }, hang: true },
        { sh: "git commit -qam mine" },
      ],
    },
    TESTS,
  );
  const child = repo.startPipeline(...TESTED, "--quick");
  await repo.hanging();
  child.kill("SIGKILL");
  await once(child, "exit");
  const [{ id }] = repo.json("task", "list").tasks;
  const run = repo.run("--task", id);
  expect(run.last).toMatchObject({ outcome: "unverified", message: expect.stringContaining(`runs them: ${path}`) });
  expect(run.last.message).not.toContain("uncommitted");
  expect(warning(run, "head-moved")).toContain(repo.git("rev-parse", "--short=7", "HEAD"));
  const { passport } = repo.json("task", "passport", id);
  expect(passport).toMatchObject({ status: "completed", verification: { status: "unknown" } });
  repo.ok(.../agentpack (restore .*?)`/.exec(run.last.message)[1].split(" "));
  expect(repo.read("src/charge.js")).toBe(BUG["src/charge.js"]);
});
