import type { Family } from "../families.ts";
import { among } from "./flags.ts";

const BY_WORD: [Family, string][] = [
  ["test", "test tests runtests spec specs e2e vitest jest pytest rspec"],
  ["lint", "lint linter eslint stylelint clippy vet rubocop ruff"],
  ["typecheck", "typecheck typechecks tsc mypy pyright"],
  ["build", "build compile"],
  ["doctor", "doctor"],
  ["release", "release publish"],
];
const LEADING = "run ci check all unit integration smoke functional acceptance connected";
/** A script with one of these in its name serves a check and is not one. */
const CHORES = `setup teardown prepare clean install deps init seed reset up down start stop serve server gen generate
  update list report open fixtures data env db notes help helper helpers`.replace(/\s+/g, " ");

interface ScriptName {
  family: Family;
  watches: boolean;
  formats: boolean;
}

/** What a name such as `test:unit`, `run-tests` or `integrationTest` says about a script. */
export function readScriptName(name: string): ScriptName {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .replace(/type[-_:]check|(?:check|test|lint)[-_:](?:types?|ts)\b(?<!lint.ts|test.ts)/, "typecheck")
    .split(/[-_:./ ]/);
  const has = (names: string) => words.some((word) => among(names, word));
  const familyOf = (word = "") => BY_WORD.find(([, names]) => among(names, word))?.[0];
  const at = words.findIndex((word) => !among(LEADING, word));
  const formatting = among("format fmt prettier", words[at] ?? "");
  let family = formatting && has("check") ? "lint" : familyOf(words[at]);
  if (family === "test") family = familyOf(words[at + 1]) ?? family;
  const chore = has(CHORES) && !(family === "build" && words.at(-1) === "server");
  return {
    family: chore ? "other" : (family ?? "other"),
    watches: has("watch") || (family === "test" && has("ui")) || (family === "build" && has("dev")),
    formats: (formatting && !has("check")) || (has("fix") && (family === "lint" || words.length === 1)),
  };
}
