import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { open } from "../../test/kit.ts";

async function run(command, { dir = folder(tempDir()), onOutput = () => {}, ...request } = {}) {
  const output = { stdout: "", stderr: "" };
  const exit = await open(dir).runner.run({
    command,
    onOutput(chunk, stream) {
      output[stream] += Buffer.from(chunk);
      onOutput();
    },
    ...request,
  });
  return { ...exit, ...output };
}

test("arguments reach the program untouched, and a line goes through the shell in the working directory", async () => {
  expect(await run(["echo", "$HOME", "a;b"])).toEqual({ exitCode: 0, signal: null, stdout: "$HOME a;b\n", stderr: "" });
  const dir = folder(tempDir());
  expect(await run("pwd; echo oops > /dev/stderr; exit 3", { dir })).toMatchObject({
    exitCode: 3,
    stdout: `${dir.root}\n`,
    stderr: "oops\n",
  });
});

test("a missing program gives 127, one that cannot be run 126, and a signal 128 plus its number", async () => {
  const dir = folder(tempDir());
  dir.write({ script: "echo" });
  expect(await run(["no-such-program"])).toMatchObject({
    exitCode: 127,
    startError: "no-such-program: command not found",
  });
  expect(await run([])).toMatchObject({ exitCode: 127 });
  expect(await run(["./script"], { dir })).toMatchObject({ exitCode: 126, startError: "./script: permission denied" });
  expect(await run("kill -9 $$")).toMatchObject({ exitCode: 137, signal: "SIGKILL" });
});

test("a background process that keeps the pipes open does not hold up the result", async () => {
  const { exitCode, stdout } = await run("sleep 600 & echo $!");
  expect([exitCode, process.kill(Number(stdout))]).toEqual([0, true]);
});

test("aborting ends the command", async () => {
  const controller = new AbortController();
  const exit = await run("echo up; exec sleep 600", { signal: controller.signal, onOutput: () => controller.abort() });
  expect(exit).toMatchObject({ exitCode: 143, signal: "SIGTERM" });
});
