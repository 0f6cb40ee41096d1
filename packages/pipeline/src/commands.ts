import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText } from "@agentpack/core";

const PACKAGE_MANAGERS = [
  { lock: "pnpm-lock.yaml", test: "pnpm test", install: "pnpm install --frozen-lockfile" },
  { lock: "yarn.lock", test: "yarn test", install: "yarn install --frozen-lockfile" },
  { lock: "bun.lock", test: "bun run test", install: "bun install --frozen-lockfile" },
  { lock: "package-lock.json", test: "npm test", install: "npm ci" },
];

const SIGNS: [file: string, holds: RegExp, command: string][] = [
  ["Cargo.toml", /^/, "cargo test"],
  ["go.mod", /^/, "go test ./..."],
  ["pytest.ini", /^/, "pytest"],
  ["pyproject.toml", /pytest/, "pytest"],
  ["pom.xml", /^/, "mvn test"],
  ["gradlew", /^/, "./gradlew test"],
  ["Makefile", /^test *:/m, "make test"],
];

export function textOf(root: string, file: string): string | undefined {
  try {
    return decodeText(readFileSync(join(root, file)));
  } catch {
    return undefined;
  }
}

const PROJECT_FILES = ["package.json", ...SIGNS.map(([file]) => file)];

/** A folder and those above it, up to the worktree's top. */
const upFrom = (folder: string): string[] => (folder === "." ? ["."] : [folder, ...upFrom(posix.dirname(folder))]);

/** A package of a monorepo has its lock file above it. */
function managerOf(root: string, folder: string) {
  return upFrom(folder).flatMap((dir) =>
    PACKAGE_MANAGERS.filter(({ lock }) => existsSync(join(root, dir, lock))).map((manager) => ({ ...manager, dir })),
  )[0];
}

function testScript(root: string): unknown {
  try {
    return JSON.parse(textOf(root, "package.json") ?? "").scripts.test;
  } catch {
    return undefined;
  }
}

/** The command comes from the user or the project's files. A model's choice would be its own word again. */
export function detectTestCommand(root: string, folder: string): string | undefined {
  const script = testScript(join(root, folder));
  if (typeof script === "string" && !script.includes("no test specified"))
    return managerOf(root, folder)?.test ?? "npm test";
  return SIGNS.find(([file, holds]) => {
    const text = textOf(join(root, folder), file);
    return text !== undefined && holds.test(text);
  })?.[2];
}

/** A new worktree lacks the packages that the user's has. */
export function detectSetupCommand(root: string, folder: string): string | undefined {
  const manager = managerOf(root, folder);
  const has = (dir: string, name: string) => existsSync(join(root, dir, name));
  const shares = manager && has(folder, "package.json") && has(manager.dir, "node_modules");
  if (!has(folder, "node_modules") && !shares) return undefined;
  // `npm ci` fails in a package that the lock file above does not cover.
  const locked = manager && (manager.dir === folder || manager.lock !== "package-lock.json");
  return locked ? manager.install : "npm install --no-package-lock";
}

/** Where commands run: the nearest project at or above `started`. Without a given command, one with tests is preferred. */
export function commandFolder(root: string, started: string, given: string | undefined): string {
  const projects = upFrom(started).filter((dir) => PROJECT_FILES.some((file) => existsSync(join(root, dir, file))));
  return projects.find((dir) => given || detectTestCommand(root, dir)) ?? projects[0] ?? started;
}
