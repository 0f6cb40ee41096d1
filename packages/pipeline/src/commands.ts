import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

function textOf(root: string, file: string): string | undefined {
  try {
    return decodeText(readFileSync(join(root, file)));
  } catch {
    return undefined;
  }
}

const managerOf = (root: string) => PACKAGE_MANAGERS.find(({ lock }) => existsSync(join(root, lock)));

function testScript(root: string): unknown {
  try {
    return JSON.parse(textOf(root, "package.json") ?? "").scripts.test;
  } catch {
    return undefined;
  }
}

/** The command comes from the user or the project's files. A model's choice would be its own word again. */
export function detectTestCommand(root: string): string | undefined {
  const script = testScript(root);
  if (typeof script === "string" && !script.includes("no test specified")) return managerOf(root)?.test ?? "npm test";
  return SIGNS.find(([file, holds]) => {
    const text = textOf(root, file);
    return text !== undefined && holds.test(text);
  })?.[2];
}

/** A new worktree lacks the packages that the user's has. */
export const detectSetupCommand = (root: string): string | undefined =>
  existsSync(join(root, "node_modules")) ? (managerOf(root)?.install ?? "npm install --no-package-lock") : undefined;
