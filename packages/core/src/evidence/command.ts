import type { Family, Outcome } from "./events.ts";

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

/** A command as one would type it in a shell. */
export function commandLine(command: string[] | string): string {
  if (typeof command === "string") return command.trim();
  return command.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

const SCRIPT = "(?:(?:npm|pnpm|yarn|bun)(?: run)?|make|just|cargo|go|dotnet|mvn|gradle)";
const tool = (names: string, scripts: string) =>
  new RegExp(`^(?:${names}|${SCRIPT} (?:${scripts})(?::\\S*)?)(?:\\s|$)`);

const FAMILY_TABLE: [Family, RegExp][] = [
  ["test", tool("vitest|jest|mocha|pytest|rspec|ctest|node --test|python3? -m (?:pytest|unittest)", "test|t")],
  ["lint", tool("eslint|biome|ruff|flake8|rubocop", "lint|clippy|vet")],
  ["typecheck", tool("tsc|mypy|pyright", "typecheck|type-check")],
  ["build", tool("tsup|vite build|webpack", "build")],
];

export function familyOf(line: string): Family {
  const command = line.replace(/^(?:\w+=\S* +|npx +(?:-y +)?|pnpm exec +|uv run +)*(?:\S*\/)?/, "");
  return FAMILY_TABLE.find(([, pattern]) => pattern.test(command))?.[0] ?? "other";
}

/** True where the exit code may belong to another command than the check. */
function isCompound(line: string): boolean {
  if (/(?:^|[\s/])(?:ba|z|da|k)?sh +-\w*c\b/.test(line)) return /[|;&\n]/.test(line.replace(/\d*>&\d/g, ""));
  return /^!|[|;&\n`]|\$\(/.test(line.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\d*>&\d/g, ""));
}

export function outcomeOf(line: string, exit: { exitCode?: number; signal?: string | null }): Outcome {
  if (exit.exitCode === undefined || exit.signal || isCompound(line)) return "unknown";
  return exit.exitCode === 0 ? "passed" : "failed";
}
