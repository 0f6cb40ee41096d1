import { JVM_RUNNERS } from "./jvm.ts";
import type { TaskRunner } from "./task-runner.ts";

const make: TaskRunner = {
  name: "make",
  several: true,
  buildsByDefault: true,
  values: "-I -o -W",
  settings: "-f --file",
  dirs: "-C --directory",
  dry: "-n -q -t -v --just-print --recon --question --touch",
  lenient: "-i --ignore-errors",
  targets: { test: "check", build: "all release" },
};
const runAll: TaskRunner = {
  name: "npm",
  spelled: "run",
  several: true,
  values: "--max-parallel",
  lenient: "-r --race",
};
const scripts = { verbs: "run run-script", forwards: true, runsBinaries: true } as const;
const aliases = { t: "test", tst: "test" };

export const TASK_RUNNERS: Record<string, TaskRunner> = {
  npm: {
    verbs: "run run-script",
    spelled: "run",
    bare: "test t tst",
    aliases,
    values: "--loglevel",
    dirs: "--prefix -C",
    narrows: "-w --workspace",
    dry: "-v",
    lenient: "--script-shell",
  },
  pnpm: {
    ...scripts,
    aliases,
    values: "--reporter --loglevel --workspace-concurrency",
    dirs: "-C --dir --prefix",
    narrows: "--filter -F",
    dry: "-v",
    lenient: "--no-bail",
  },
  yarn: {
    ...scripts,
    verbs: "run workspaces foreach",
    dirs: "--cwd",
    narrows: "--include --from --since",
    filters: "--exclude",
    dry: "-v",
  },
  bun: { ...scripts, spelled: "run", dirs: "--cwd", narrows: "--filter -F" },
  deno: { verbs: "task", spelled: "task", bare: "", forwards: true, dirs: "--cwd", narrows: "--filter" },
  composer: { verbs: "run run-script", dirs: "-d --working-dir" },
  "npm-run-all": runAll,
  "run-s": runAll,
  "run-p": runAll,
  make,
  gmake: make,
  ninja: { several: true, buildsByDefault: true, values: "-C -f -j", dry: "-n -t", targets: make.targets },
  // A recipe may take the words after it as its parameters, so only the first is sure to run.
  just: { values: "-f --justfile", dirs: "-d --working-directory", dry: "-n -l -s --show --summary --dump --evaluate" },
  mise: { verbs: "run r", spelled: "run", forwards: true, dirs: "-C --cd", dry: "-n" },
  task: {
    several: true,
    values: "-t --taskfile",
    dirs: "-d --dir",
    dry: "-n -l --dry --summary --status",
    lenient: "-w",
  },
  rake: { several: true, dirs: "-C", dry: "-n -T -D -P --tasks" },
  turbo: {
    verbs: "run",
    several: true,
    values: "--concurrency --cache-dir --output-logs",
    dirs: "--cwd",
    narrows: "--filter -F",
    filters: "--affected",
    dry: "--dry --graph",
    projectSeparator: "#",
  },
  nx: {
    verbs: "run run-many affected",
    values: "--base --head -c --configuration",
    narrows: "-p --projects",
    filters: "--exclude",
    targetFlags: "-t --target --targets",
    dry: "--graph",
  },
  lerna: { verbs: "run", bare: "", narrows: "--scope", filters: "--ignore --since", lenient: "--no-bail" },
  ...JVM_RUNNERS,
};
