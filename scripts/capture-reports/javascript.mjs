const ASSERT = 'import assert from "node:assert";\n';

/** A passing, a failing and an all-skipped file, for runners that share the `test(name, body)` shape. */
function suite(head, extension = "mjs") {
  const good = 'test("adds", () => assert.equal(1 + 1, 2));\n';
  const skipped = 'test.skip("later", () => {});\n';
  return {
    "package.json": "{}",
    [`pass.test.${extension}`]: head + good + skipped,
    [`fail.test.${extension}`]: `${head}${good}test("subtracts", () => assert.equal(3 - 1, 1));`,
    [`skip.test.${extension}`]: head + skipped,
  };
}

const three = (command, extension = "mjs") =>
  Object.fromEntries(["pass", "fail", "skip"].map((name) => [name, `${command} ${name}.test.${extension}`]));

const NODE = `${ASSERT}import test from "node:test";\n`;
const node = (tool, command) => ({
  tool,
  files: {
    ...suite(NODE),
    "empty.test.mjs": "",
    "slow.test.mjs": `${NODE}test("adds", () => {});\ntest("waits", { timeout: 20 }, () => new Promise((done) => setTimeout(done, 200)));`,
  },
  runs: { ...three(command), empty: `${command} empty.test.mjs`, cancelled: `${command} slow.test.mjs` },
});

const workspace = (name, file) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test: `node --test ../../${file}.test.mjs` } }),
});

export const JAVASCRIPT = [
  node("node-tap", "node --test --test-reporter=tap"),
  node("node-spec", "node_modules/.bin/node --test --test-reporter=spec"),
  {
    tool: "vitest",
    files: {
      ...suite(ASSERT),
      "broken.test.mjs": 'throw new Error("no database");',
      "stray.test.mjs":
        'test("adds", async () => { Promise.reject(new Error("stray")); await new Promise((done) => setTimeout(done, 20)); });',
      "mimic.test.mjs":
        'console.log(" Test Files  1 passed (1)\\n      Tests  9 passed (9)\\n   Start at  10:00:00");\ntest.skip("later", () => {});',
    },
    runs: {
      ...three("vitest run --globals"),
      none: "vitest run --passWithNoTests nothing",
      suite: "vitest run --globals pass.test broken.test",
      unhandled: "vitest run --globals stray.test",
      mimic: "vitest run --globals mimic.test",
    },
  },
  {
    tool: "jest",
    files: {
      ...suite("", "js"),
      "pass.test.js": 'test("adds", () => expect(require("./add.js").add(1, 1)).toBe(2));',
      "fail.test.js": 'test("adds", () => {});\ntest("subtracts", () => expect(3 - 1).toBe(1));',
      "add.js": "exports.add = (a, b) => a + b;\nexports.unused = () => {\n  return 0;\n};",
      "broken.test.js": 'require("./missing.js");',
    },
    runs: {
      ...three("jest", "js"),
      none: "jest --passWithNoTests nothing",
      suite: "jest -i pass.test broken.test",
      coverage: `jest pass.test --coverage --coverageThreshold '{"global":{"lines":100}}'`,
    },
  },
  { tool: "mocha", files: suite(`${ASSERT}const test = it;\n`), runs: three("mocha") },
  {
    tool: "playwright",
    files: suite(`${ASSERT}import { test } from "@playwright/test";\n`),
    runs: { ...three("playwright test"), none: "playwright test nothing" },
  },
  {
    tool: "bun",
    files: suite(`${ASSERT}import { test } from "bun:test";\n`),
    runs: { ...three("bun test"), none: "bun test pass.test -t nothing" },
  },
  {
    tool: "deno",
    files: suite(`${ASSERT}const test = Deno.test;\ntest.skip = test.ignore;\n`),
    runs: three("deno test"),
  },
  {
    tool: "ava",
    files: {
      ...suite('import test from "ava";\n'),
      "pass.test.mjs": 'import test from "ava";\ntest("adds", (t) => t.pass());',
      "fail.test.mjs": 'import test from "ava";\ntest("adds", (t) => t.pass());\ntest("subtracts", (t) => t.is(2, 1));',
    },
    runs: three("ava"),
  },
  {
    tool: "pnpm",
    files: {
      ...suite(NODE),
      "pnpm-workspace.yaml": "packages: [packages/*]\nverifyDepsBeforeRun: false",
      ...workspace("a", "pass"),
      ...workspace("b", "fail"),
    },
    runs: { fail: "pnpm -r --no-bail test" },
  },
  {
    tool: "eslint",
    files: {
      "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error", "no-debugger": "warn" } }];',
      "bad.js": "missing();",
      "warn.js": "debugger;",
    },
    runs: { fail: "eslint bad.js", warnings: "eslint --max-warnings 0 warn.js" },
  },
  {
    tool: "biome",
    files: { "good.js": "export const a = 1;", "bad.js": "debugger;" },
    runs: { pass: "biome lint good.js", fail: "biome lint bad.js" },
  },
  {
    tool: "tsc",
    files: {
      "a.ts": 'export const a: number = "one";',
      "tsconfig.json": '{"compilerOptions":{"types":[],"lib":["es5"]}}',
    },
    runs: { fail: "tsc --noEmit", pretty: "tsc --noEmit --pretty" },
  },
  {
    tool: "vite",
    files: {
      "good/index.html": '<script type="module">console.log(1)</script>',
      "bad/index.html": '<script type="module">import "./missing.js"</script>',
    },
    runs: { pass: "vite build good", fail: "vite build bad" },
  },
  {
    tool: "tsup",
    files: { "package.json": "{}", "good.js": "export const a = 1;", "bad.js": 'import "./missing.js";' },
    runs: { pass: "tsup good.js", fail: "tsup bad.js" },
  },
];
