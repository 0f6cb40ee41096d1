import { each, formatter, type Tool, type Tools } from "./tool.ts";

const vitest: Tool = {
  family: "test",
  runner: "vitest",
  values: "--reporter --pool --maxWorkers --environment --testTimeout --outputFile --retry --bail --mode",
  dirs: "--root -r",
  settings: "--config -c",
  narrows: "--project --dir",
  filters: "--exclude -t --testNamePattern --shard --changed --tagsFilter",
  lenient: "-w --ui -u --update",
};
const biome: Tool = { family: "lint", values: "--reporter --max-diagnostics", filters: "--changed --staged --only" };
const tsc: Tool = {
  family: "typecheck",
  values: "--pretty --target --module --outDir --lib --moduleResolution --jsx",
  narrows: "-p --project",
  dry: "-v --init --showConfig --listFilesOnly --dry --clean --noCheck --all",
  lenient: "-w",
  familyBy: [
    ["--noEmit", "typecheck"],
    ["-b --build", "build"],
  ],
};
const bundler: Tool = { family: "build", values: "--config -c --mode --format --outDir", lenient: "-w --serve" };

export const JAVASCRIPT: Tools = {
  ...each(["vitest", "vitest run"], vitest),
  ...each(["vitest watch", "vitest dev"], { ...vitest, neverPasses: true }),
  ...each(["vitest list", "vitest init", "vitest bench", "webpack serve"], { family: "other" }),
  "vitest related": { ...vitest, operands: "filter" },
  ...each(["jest", "react-scripts test"], {
    family: "test",
    settings: "--config -c",
    values: "--maxWorkers -w --reporters --testTimeout --env --outputFile",
    narrows: "--testPathPattern --testPathPatterns --selectProjects --projects --rootDir --roots",
    filters: "-t --testNamePattern --shard -o --onlyChanged -f --onlyFailures --changedSince --findRelatedTests",
    dry: "-v --listTests --showConfig --clearCache --init",
    lenient: "-u --updateSnapshot --testFailureExitCode",
  }),
  mocha: {
    family: "test",
    values: "--reporter -R --timeout -t --require -r",
    settings: "--config",
    narrows: "--spec",
    filters: "-g --grep -f --fgrep",
    lenient: "-w --pass-on-failing-test-suite",
  },
  ava: { family: "test", filters: "-m --match", lenient: "-w" },
  ...each(["jasmine", "tap", "uvu", "karma start", "ng test"], { family: "test", filters: "--filter --grep -g" }),
  "playwright test": {
    family: "test",
    values: "--reporter --workers -j --timeout --retries",
    settings: "--config -c",
    narrows: "--project",
    filters: "-g -G --test-list --test-list-invert --grep --grep-invert --shard --last-failed --only-changed",
    lenient: "--ui --pass-with-no-tests -u --update-snapshots",
  },
  "cypress run": { family: "test", values: "--browser", narrows: "--spec -s" },
  "node --test": {
    family: "test",
    values: "--import --require -r --loader --test-reporter --test-concurrency --test-timeout --env-file",
    filters: "--test-name-pattern --test-skip-pattern --test-only --test-shard",
  },
  "deno test": {
    family: "test",
    filters: "--filter",
    settings: "--config -c",
    dry: "--no-run",
    lenient: "--permit-no-files",
  },
  "deno lint": { family: "lint" },
  "deno check": { family: "typecheck" },
  "deno fmt": formatter("--check"),
  "bun test": {
    family: "test",
    values: "--timeout --preload",
    dirs: "--cwd",
    filters: "-t --test-name-pattern --only",
  },
  ...each(["eslint", "oxlint", "stylelint", "standard", "xo", "next lint", "ng lint", "markdownlint", "knip"], {
    family: "lint",
    values: "--ext --max-warnings --config -c --format -f",
    dry: "-v --print-config --init --env-info",
  }),
  ...each(["biome check", "biome lint", "biome ci", "biome format"], { ...biome, fixes: "--write --apply" }),
  prettier: { family: "other", familyBy: [["--check -c --list-different -l", "lint"]], fixes: "--write -w" },
  "dprint fmt": formatter(""),
  "dprint check": { family: "lint" },
  ...each(["tsc", "vue-tsc", "tsgo"], tsc),
  ...each(["svelte-check", "flow check", "astro check", "nuxi typecheck", "tsd"], { family: "typecheck" }),
  ...each(["tsup", "tsdown", "webpack", "rollup", "esbuild"], bundler),
  ...each(
    ["vite", "next", "nuxt", "nuxi", "astro", "ng", "nest", "parcel", "react-scripts", "bun"].map((n) => `${n} build`),
    bundler,
  ),
  ...each(["npm doctor", "pnpm doctor", "expo-doctor"], { family: "doctor" }),
  ...each(
    ["npm", "pnpm", "yarn", "yarn npm", "bun", "deno", "jsr", "changeset", "lerna"].map((name) => `${name} publish`),
    { family: "release", values: "--tag --access --otp --registry", dirs: "--prefix -C --dir --cwd" },
  ),
  ...each(["semantic-release", "release-it"], { family: "release", dry: "-d" }),
};
