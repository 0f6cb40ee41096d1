import type { Redact } from "../redaction/redactor.ts";
import type { Family, Outcome } from "./events.ts";

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const PROBE = "pr0be-Va1ue";

/** Quoting would split a secret that holds a quote, so each word is redacted first, by what stands before it. */
function redactWords(words: string[], redact: Redact): string[] {
  const namesSecret = (before: string) => !redact(before + PROBE).endsWith(PROBE);
  return words.map((word, i) => {
    if (!word.includes("'")) return word;
    const name = /^[\w-]+=/.exec(word)?.[0];
    if (name && namesSecret(name)) return redact(name + PROBE);
    return i > 0 && namesSecret(`${words[i - 1]} `) ? "[REDACTED]" : redact(word);
  });
}

/** A command as one would type it in a shell. */
export function commandLine(command: string[] | string, redact: Redact): string {
  if (typeof command === "string") return command.trim();
  const quote = (word: string) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return redactWords(command, redact).map(quote).join(" ");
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

const WRAPPERS = /^(?:\w+=\S* +|(?:env|time|npx|pnpm exec|uv run|timeout +\S+) +(?:-y +)?)*(?:\S*\/)?/;

export function familyOf(line: string): Family {
  const command = line.replace(WRAPPERS, "").replace(/ +(?:-s|-q|--silent|--quiet)(?= )/g, "");
  return FAMILY_TABLE.find(([, pattern]) => pattern.test(command))?.[0] ?? "other";
}

/** True where the exit code may belong to another command than the check. */
function isCompound(line: string): boolean {
  const plain = line.replace(/\d*>&\d/g, "");
  // What is quoted for a shell is a line of its own.
  const nested = /(?:^|[\s/])(?:(?:ba|z|da|k|fi)?sh|eval|pwsh|cmd)\s/.test(plain);
  return /(?:^|[\s'"])!\s|[|;&\n`]|\$\(/.test(nested ? plain : plain.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, ""));
}

export function outcomeOf(line: string, exit: { exitCode?: number; signal?: string | null }): Outcome {
  if (exit.exitCode === undefined || exit.signal || isCompound(line)) return "unknown";
  return exit.exitCode === 0 ? "passed" : "failed";
}
