import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openPack, tempRepo } from "#kit";
import { project } from "../../../test/chats.ts";
import { hashOf } from "../sources/content.ts";
import { assess } from "./assess.ts";

const folder = new URL("../../../../checks/src/output/fixtures/", import.meta.url);
const fixture = (name) => readFileSync(new URL(`${name}.txt`, folder), "utf8");
const tail = (text, count) => text.split("\n").slice(0, -1).slice(-count).join("\n");

/** Judges lines in a project with these scripts and other files. */
function judge(scripts = {}, others = {}, variables = {}) {
  const texts = { "package.json": JSON.stringify({ scripts }), ...others };
  const bytes = (path) => new TextEncoder().encode(texts[path]);
  const digest = (path) => (path in texts ? { size: bytes(path).length, hash: hashOf(bytes(path)) } : null);
  const files = { digest: async (paths) => paths.map(digest), read: async (path) => [bytes(path)] };
  const runner = { environment: () => variables };
  const ctx = { workspace: { dir: ".", root: "/project", files, runner }, config: { evidence: { families: {} } } };
  return async (command, output, exitCode = 0) => (await assess(ctx, { command, output, exitCode })).checks[0];
}

const SCRIPTS = { test: "node --test", "test:bad": "node --test && false" };
const RUNS = [
  ["npm", "npm test", "npm run test:bad"],
  ["pnpm", "pnpm test", "pnpm test:bad"],
  ["pnpm-recursive", "pnpm -r test", "pnpm -r test:bad"],
  ["yarn", "yarn test", "yarn test:bad"],
  ["bun", "bun run test", "bun run test:bad"],
  ["turbo", "turbo run test", "turbo run test:bad --continue"],
  ["nx", "nx run-many -t test", "nx run-many -t test:bad"],
  ["make", "make test", "make test-bad"],
  ["just", "just test", "just test-bad"],
  ["maven", "mvn test", "mvn test"],
  ["gradle", "gradle test", "gradle test"],
  ["task", "task test", "task test-bad"],
  ["mise", "mise run test", "mise run test-bad"],
  ["go", "go test ./...", "go test ./..."],
  ["cargo", "cargo test", "cargo test"],
];

test.each(RUNS)("behind tail, a passing run of %s is a pass", async (name, line) => {
  const { outcome } = await judge(SCRIPTS)(`${line} 2>&1 | tail -12`, tail(fixture(`runners/${name}.pass`), 12));
  expect(outcome).toBe("passed");
});

test.each([
  ...RUNS.map(([name, , line]) => [name, line]),
  ["npm-workspaces", "npm run test:bad -ws"],
  ["npm-workspaces", "npm run test:all"],
  ["npm-workspaces", "npm exec -ws -- node --test"],
  ["make-jobs", "make -j2 test"],
])("no head or tail of a failing run of %s is a pass (%s)", async (name, line) => {
  const read = judge({ ...SCRIPTS, "test:all": "npm run test:bad --workspaces" });
  const text = fixture(`runners/${name}.fail`);
  for (let count = 1; count < text.split("\n").length + 8; count++) {
    const cuts = { tail: tail(text, count), head: text.split("\n").slice(0, count).join("\n") };
    for (const [cut, output] of Object.entries(cuts)) {
      const { outcome } = await read(`${line} 2>&1 | ${cut} -${count}`, output.trim());
      expect(outcome, `${cut} -${count}`).not.toBe("passed");
    }
  }
});

test.each([
  ["npm", "npm run test:none"],
  ["pnpm", "pnpm run test:none"],
  ["pnpm-recursive", "pnpm -r test:none"],
  ["yarn", "yarn test:none"],
  ["bun", "bun run test:none"],
  ["turbo", "turbo run test:none"],
  ["make", "make test-none"],
  ["just", "just test-none"],
  ["task", "task test-none"],
  ["mise", "mise run test-none"],
])("a script that %s does not have is neither a failure nor a pass", async (name, line) => {
  const output = fixture(`runners/${name}.missing`);
  expect(await judge()(line, output, 1)).toMatchObject({ outcome: "unknown", why: "it did not start" });
  expect(await judge()(`${line} 2>&1 | tail`, output)).toMatchObject({ outcome: "unknown" });
});

test.each([
  ["make test", "make", { Makefile: "MAKEFLAGS += --no-print-directory -j4" }],
  ["just test", "just", { justfile: "[no-exit-message]\ntest:\n  node --test && false" }],
  ["cd web && pnpm test", "pnpm", { ".npmrc": "reporter=silent" }],
  ["bun run test", "bun", { "bunfig.toml": "[run]\nsilent = true" }],
  ["make test", "make", { Makefile: "include ./mk/a.mk # all", "mk/a.mk": "-include b.mk", "b.mk": "MAKEFLAGS+=-k" }],
  ["cd web && make test", "make", { "web/Makefile": "include ../a.mk", "a.mk": "MAKEFLAGS := --jobs=2" }],
  ["make test", "make", { Makefile: "include $(TOOLS)/rules.mk" }],
  ["make test", "make", { Makefile: "include ../rules.mk" }],
  ["make test", "make", {}, { MAKEFLAGS: "j8" }],
  ["make test", "make", {}, { GNUMAKEFLAGS: "-s -j" }],
  ["pnpm test", "pnpm", {}, { NPM_CONFIG_LOGLEVEL: "silent" }],
])("where its settings hide a failure's mark, the end of `%s` proves nothing", async (line, name, files, variables) => {
  const outcome = async (...settings) =>
    (await judge({}, ...settings)(`${line} 2>&1 | tail -12`, tail(fixture(`runners/${name}.pass`), 12))).outcome;
  expect([await outcome({}), await outcome(files, variables)]).toEqual(["passed", "unknown"]);
});

test("includes and variables that hide no mark leave the proof", async () => {
  const files = {
    Makefile: "include a.mk\n-include absent.mk",
    "a.mk": "include a.mk\nMAKEFLAGS += -rR --no-print-directory",
  };
  const read = judge({}, files, { MAKEFLAGS: "w" });
  expect((await read("make test 2>&1 | tail -12", tail(fixture("runners/make.pass"), 12))).outcome).toBe("passed");
});

test("a runner that prints no mark may have failed after the summary, though nothing was cut", async () => {
  const read = judge({}, { justfile: "[no-exit-message]\ntest:\n  node --test && false" });
  expect((await read("just test 2>&1 | tail -500", fixture("runners/just.pass"))).outcome).toBe("unknown");
});

test("the user's own settings can hide the mark too", async () => {
  const { chat, pack } = await project({
    "package.json": JSON.stringify({ scripts: { test: "node --test && false" } }),
  });
  const settings = tempRepo({ "pnpm/rc": "reporter=silent\n" });
  vi.stubEnv("XDG_CONFIG_HOME", settings.root);
  onTestFinished(() => vi.unstubAllEnvs());
  await pack.startTask({ title: "Fix" });
  await chat("a").shell("pnpm test 2>&1 | tail -12", () => tail(fixture("runners/pnpm.pass"), 12));
  expect((await pack.status()).verdicts).toMatchObject([{ state: "unknown" }]);
});

test.each(["mvn", "gradle"])("a successful build by %s that shows no test is no pass", async (runner) => {
  const output = tail(fixture(`runners/${runner === "mvn" ? "maven" : runner}.none`), 8);
  expect((await judge()(`${runner} test | tail -8`, output)).outcome).toBe("unknown");
});

test("a script that calls a missing one has failed", async () => {
  expect((await judge()("npm test", fixture("runners/npm.missing"), 1)).outcome).toBe("failed");
});

const PASS = fixture("vitest.pass");

test.each([
  ["npx tsc --noEmit 2>&1 | tail -20", "", 0, "passed"],
  ["cd web && eslint . | head -50 && echo checked", "checked", 0, "passed"],
  ["npm run typecheck 2>&1 | tail -5", "> demo@1.0.0 typecheck\n> tsc --noEmit", 0, "passed"],
  ["npm run typecheck 2>&1 | head -3", "> demo@1.0.0 typecheck\n> tsc --noEmit", 0, "unknown"],
  ["npm run lint 2>&1 | tail", "> git diff --quiet && eslint .", 0, "unknown"],
  ["eslint . | tail -1", "", 0, "unknown"],
  ["eslint . -o report.txt | tail", "", 0, "unknown"],
  ["tsc 2>/dev/null | tail", "", 0, "unknown"],
  ["tsc | grep src/a.ts", "", 0, "unknown"],
  ["timeout 5 tsc | tail", "", 0, "unknown"],
  ["test -f tsconfig.json && tsc | tail; true", "", 0, "unknown"],
  ["tsc 2>&1 | tail", "bash: tsc: command not found", 0, "unknown"],
  ["pnpm build 2>&1 | tail", "Unknown option: 'x'", 0, "unknown"],
  ["pnpm -s build 2>&1 | tail", "", 0, "unknown"],
  ["pnpm build; echo", "<persisted-output>\nOutput too large (90KB).\ncompiling", 0, "unknown"],
  ["pnpm lint 2>&1 | tail -3", " ELIFECYCLE  Command failed with exit code 1.", 0, "failed"],
  ["pnpm install && pnpm lint 2>&1 | tail -3", " ELIFECYCLE  Command failed with exit code 1.", 1, "unknown"],
  ["./gradlew test | tail -5", "BUILD SUCCESSFUL in 2s\n3 actionable tasks: 3 executed", 0, "passed"],
  ["mvn test -Dmaven.test.failure.ignore | tail -6", "[INFO] BUILD SUCCESS", 0, "unknown"],
  ["yarn test | tail -5", "BUILD SUCCESSFUL in 2s", 0, "unknown"],
  ["cargo check 2>&1 | tail -5", "warning: unknown lint\n    Finished `dev` profile target(s) in 5.9s", 0, "passed"],
  ["bun test 2>&1 | tail -3", "0 fail\n 9 expect() calls\nRan 2 tests across 1 file. [8.00ms]", 0, "passed"],
  ["bun test 2>&1 | tail -3", "1 fail\n 9 expect() calls\nRan 2 tests across 1 file. [8.00ms]", 0, "unknown"],
  ["bun test 2>&1 | tail -3", tail(fixture("bun.skip"), 3), 0, "unknown"],
  ["./test.sh | tail -50", PASS, 0, "passed"],
  ["./test.sh | tail -50", `${PASS}Error: dist is out of date`, 0, "unknown"],
  ["./test.sh | tail -10", PASS, 0, "unknown"],
  ["ls && vitest", PASS, 1, "unknown"],
  ["set -o pipefail; ./test.sh | tail", "", 1, "failed"],
  ["timeout 8 vitest", PASS, 124, "unknown"],
  ["timeout 8 vitest", fixture("vitest.fail"), 124, "failed"],
])("case %#: `%s`", async (line, output, exitCode, outcome) => {
  const read = judge({ typecheck: "tsc --noEmit", lint: "git diff --quiet && eslint ." });
  expect((await read(line, output, exitCode)).outcome).toBe(outcome);
});

test("`run` understands pipefail, and reads the package's scripts", async () => {
  const scripts = JSON.stringify({ scripts: { ...SCRIPTS, "posttest:more": "false", "test:more": "node --test" } });
  const pack = await openPack(
    tempRepo({ "package.json": scripts, "a.test.js": 'require("node:test")("a", () => {});' }),
  );
  const run = async (command) => (await pack.run({ command })).evidence.outcome;
  expect(await run("npm test 2>&1 | tail -9")).toBe("passed");
  expect(await run("npm run test:more 2>&1 | tail -90")).toBe("unknown");
  expect(await run("set -o pipefail; npm test | tail -1")).toBe("passed");
  expect(await run("set -o pipefail; npm run test:bad | tail -1")).toBe("failed");
}, 60_000);

test("a chat is told once how to run a check so that it counts", async () => {
  const chat = await (await project()).begun("one", "Charge each order once");
  expect(await chat.shell("npm test")).not.toContain("pipefail");
  expect(await chat.shell("npm test | grep pay")).toContain("set -o pipefail");
  expect(await chat.shell("npm test | grep cart")).not.toContain("pipefail");
});
