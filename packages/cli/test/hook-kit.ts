import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { expect } from "vitest";
import { project } from "./project.ts";

export const OBJECTIVE = "Charge each order once";

/** A project whose current task may write only in `api`. */
export function scoped(gateMode = "warn", make = project) {
  const repo = make({ "api/pay.js": "1\n", "web/page.js": "1\n", "package.json": "{}\n" });
  repo.ok("task", "start", "Payments", "--objective", OBJECTIVE, "--write-scope", "api", "--next", "Add the key");
  repo.write({
    ".agentpack/config.json": JSON.stringify({ ...JSON.parse(repo.read(".agentpack/config.json")), gateMode }),
  });
  return repo;
}

/** Fires a client's hook, from another folder than the project's, and returns its parsed reply or null. */
export const hookOf =
  (repo, client, base = { session_id: "s1", cwd: repo.root }) =>
  (hook_event_name, rest = {}) => {
    const input = JSON.stringify({ ...base, hook_event_name, ...rest });
    const { code, stdout, stderr } = repo.cli(["hook", client], { input, cwd: tmpdir() });
    expect({ code, stderr, errors: errors(repo) }).toEqual({ code: 0, stderr: "", errors: [] });
    return stdout ? JSON.parse(stdout) : null;
  };

export function errors(repo) {
  const file = ".agentpack/hook-errors.jsonl";
  const lines = existsSync(repo.path(file)) ? repo.read(file).trim().split("\n") : [];
  return lines.map((line) => JSON.parse(line));
}

export const evidence = (repo) => repo.json("evidence", "list").evidence;
export const outcomes = (repo) => evidence(repo).map(({ outcome }) => outcome);
export const saying = (text) => expect.stringContaining(text);
export const injected = (hookEventName, text) => ({
  hookSpecificOutput: { hookEventName, additionalContext: saying(text) },
});
