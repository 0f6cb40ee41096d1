import { C } from "./c.ts";
import { DOTNET } from "./dotnet.ts";
import { GO } from "./go.ts";
import { JAVASCRIPT } from "./javascript.ts";
import { JVM } from "./jvm.ts";
import { PYTHON } from "./python.ts";
import { RUBY } from "./ruby.ts";
import { RUST } from "./rust.ts";
import { each, type Flags, type Tools } from "./tool.ts";

const GENERAL: Tools = {
  ...each(["brew doctor", "flutter doctor", "mise doctor", "agentpack doctor"], { family: "doctor" }),
  ...each(["shellcheck", "hadolint", "actionlint", "yamllint"], { family: "lint" }),
  ...each(["bats", "phpunit", "swift test", "flutter test", "dart test", "mix test"], {
    family: "test",
    filters: "--filter -f --name --plain-name --only -t -x",
    settings: "-c --configuration",
  }),
  ...each(["docker build", "swift build"], { family: "build", values: "-t --tag -f -c" }),
  "gh release create": { family: "release" },
};

export const TOOLS: Tools = { ...JAVASCRIPT, ...PYTHON, ...GO, ...RUST, ...JVM, ...DOTNET, ...RUBY, ...C, ...GENERAL };

/** Flags that mean the same everywhere. */
export const COMMON: Flags = {
  dry: "--help -h -help --version --dry-run --list",
  lenient: "--watch --watchAll --exit-zero --passWithNoTests --if-present",
  fixes: "--fix",
};

/** A script may hand its arguments to any runner. */
export const SCRIPT: Flags = {
  values: "--reporter --maxWorkers --timeout --testTimeout --max-warnings --workers --retries",
  settings: "--config -c",
  narrows:
    "--project --testPathPattern --testPathPatterns --spec --filter --dir --root --rootDir --roots --projects --package",
  filters: `-t -k -g -m -run --testNamePattern --grep --test-name-pattern --test-only --tests --shard --changed
    --onlyChanged --onlyFailures --findRelatedTests --lf --last-failed -short`.replace(/\s+/g, " "),
  dry: "--listTests --showConfig --collect-only --co --no-run",
  lenient: "-w --ui -u --update --updateSnapshot",
  fixes: "--write",
};

/** Variables that hold more arguments. */
export const ARGUMENT_VARIABLES = "PYTEST_ADDOPTS GOFLAGS MAKEFLAGS MAVEN_ARGS";
