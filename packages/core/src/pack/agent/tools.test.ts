import { expect, test } from "vitest";
import { endingOf, usualUse } from "./tools.ts";

test.each([
  ["bash", { command: "npm test" }, { type: "command", command: "npm test" }],
  ["runShellCommand", { cmd: "ls", cwd: "it's" }, { type: "command", command: "cd 'it'\\''s' && ls" }],
  ["docker_exec", { command: "npm test" }, { type: "other" }],
  ["edit_file", { file_path: "a", old_string: "x", new_string: "y" }, { paths: ["a"], added: "y", removed: "x" }],
  ["str_replace_based_edit_tool", { command: "view", path: "a" }, { type: "read", paths: ["a"] }],
  ["str_replace_based_edit_tool", { command: "create", path: "a" }, { type: "edit", paths: ["a"] }],
  ["move_file", { source: "a", destination: "b" }, { type: "edit", paths: ["a", "b"] }],
  ["list_directory", { path: "src" }, { type: "other" }],
  ["create_issue", { title: "Broken" }, { type: "other" }],
])("a call of %s with %j is known by its names", (name, input, use) => {
  expect(usualUse({ name, input })).toMatchObject(use);
});

test.each([
  [{ output: '{"exit_code":0,"stdout":"ok"}' }, { output: "ok", exitCode: 0 }],
  [{ output: "12 passed\n[Command failed with exit code 1]" }, { exitCode: 1 }],
  [{ output: "Exit code: 0\nexited with status -1" }, { exitCode: -1 }],
  [{ output: "ok 1 - gives exit code 0 when it works\n" }, { exitCode: undefined }],
  [{ output: { exitCode: null, stdout: "12 passed" } }, { interrupted: true }],
  [
    { output: "12 passed\nExit code: 0", failed: true },
    { exitCode: undefined, failed: true },
  ],
  [{ output: Object.assign(new Error("failed"), { code: 2, stdout: "1 failed" }), failed: true }, { exitCode: 2 }],
])("the result %j gives a command's ending", (result, ending) => {
  expect(endingOf(result)).toMatchObject(ending);
});
