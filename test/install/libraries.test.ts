import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";
import { libraryExamples } from "../library-examples.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TSC = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

const libraries = readdirSync(join(ROOT, "packages"))
  .map((name) => join(ROOT, "packages", name))
  .filter((dir) => existsSync(join(dir, "package.json")))
  .map((dir) => ({ dir, ...manifestOf(dir) }))
  .filter((library) => library.exports && !library.private);

const optionalPeers = libraries.flatMap(({ peerDependenciesMeta = {}, peerDependencies }) =>
  Object.keys(peerDependenciesMeta).map((name) => `${name}@${peerDependencies[name]}`),
);

const run = (cwd, program, args, env = process.env) =>
  promisify(execFile)(program, args, { cwd, env }).then(
    ({ stdout }) => stdout,
    ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`)),
  );

/** A module that imports every entry point of these packages. */
const importsOf = (packages) =>
  packages
    .flatMap(({ name, exports }) => Object.keys(exports).map((entry) => name + entry.slice(1)))
    .filter((entry) => !entry.endsWith(".json"))
    .map((entry, i) => `export * as entry${i} from "${entry}";\n`)
    .join("");

const tsconfig = (files, skipLibCheck) =>
  JSON.stringify({ files, compilerOptions: { strict: true, skipLibCheck, module: "NodeNext", target: "ES2023" } });

/** It stands on an engine, itself or through another of our packages. */
const needsEngine = ({ peerDependencies = {}, dependencies = {} }) =>
  Object.keys(peerDependencies).some((name) => !name.startsWith("@agentpack/")) ||
  libraries.some((other) => other.name in dependencies && needsEngine(other));

const USE_GRAPH = `import { createPack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import { graphOf } from "./graph.js";
const place = await locate(process.cwd());
const pack = createPack({ store: fsStore(place), workspace: gitWorkspace(place) });
console.log((await graphOf(pack, async (prompt) => prompt).invoke({})).reply);`;

// This reaches the npm registry for the packages' own dependencies.
test("the tarballs install with npm into an empty project, where the docs' examples type-check and run", async () => {
  const [tarballs, project] = [tempDir(), folder(tempDir())];
  for (const { dir } of libraries) await run(dir, "pnpm", ["pack", "--pack-destination", tarballs]);
  expect(readdirSync(tarballs)).toHaveLength(libraries.length);

  const examples = { ...libraryExamples(), ...libraryExamples("postgres") };
  const engineExamples = {
    ...libraryExamples("langgraph"),
    ...libraryExamples("temporal"),
    ...libraryExamples("agent-sdks"),
  };
  const adapters = libraries.filter(needsEngine);
  project.write({
    ...examples,
    ...engineExamples,
    "use-graph.js": USE_GRAPH,
    "package.json": '{ "private": true, "type": "module" }',
    "entries.ts": importsOf(libraries.filter((library) => !needsEngine(library))),
    "adapters.ts": importsOf(adapters),
    "tsconfig.json": tsconfig(["entries.ts", ...Object.keys(examples)], false),
    // The engines' own declarations are not ours to mend.
    "tsconfig.adapters.json": tsconfig(["adapters.ts", ...Object.keys(engineExamples)], true),
  });
  const packages = readdirSync(tarballs).map((name) => join(tarballs, name));
  const types = `@types/node@${manifestOf(ROOT).devDependencies["@types/node"]}`;
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
  await run(project.root, "npm", ["install", ...flags, types, ...optionalPeers, ...packages]);
  const licence = readFileSync(join(ROOT, "LICENSE"), "utf8");
  for (const { name } of libraries) {
    expect(project.read(`node_modules/${name}/LICENSE`), name).toBe(licence);
    expect(project.read(`node_modules/${name}/README.md`)).toContain(name);
  }
  await run(project.root, process.execPath, [TSC]);
  await run(project.root, process.execPath, [TSC, "-p", "tsconfig.adapters.json"]);

  const repo = tempRepo();
  const node = (file) => run(repo.root, process.execPath, [project.path(file)], cleanEnv());
  await node("entries.js");
  await node("adapters.js");
  expect(Object.keys(examples)).toEqual([
    "embed.ts",
    "errors.ts",
    "text-store.ts",
    "text-store.test.ts",
    "postgres.ts",
  ]);
  for (const _ of ["first", "again"]) expect(await node("embed.js")).toContain("— why: Sends the order twice");
  expect(repo.ok("resume").match(/Retry inside the client/g)).toHaveLength(1);
  expect(Object.keys(engineExamples)).toEqual([
    "graph.ts",
    "activities.ts",
    "workflows.ts",
    "langchain.ts",
    "openai.ts",
  ]);
  expect(await node("use-graph.js")).toContain("Retry inside the client");
  expect(await node("errors.js")).toMatch(/^no-task Run `agentpack task start <title>`/);
  expect(await node("text-store.test.js")).toMatch(/pass [1-9]\d+\n. fail 0/);
  expect(JSON.parse(project.read("node_modules/@agentpack/core/dist/passport.schema.json")).type).toBe("object");
});
