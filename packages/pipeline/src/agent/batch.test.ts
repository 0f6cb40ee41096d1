import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { throughBatch } from "./batch.ts";

function batch(content: string) {
  const bin = folder(tempDir());
  bin.write({ "agent.cmd": content });
  return { bin, file: bin.path("agent.cmd") };
}

test("npm's shim is gone round, so that cmd.exe never reads the prompt", () => {
  const { bin, file } = batch('IF EXIST "%dp0%\\node.exe" ()\r\n"%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*\r\n');

  expect(throughBatch(file, ['50% "off"\n& more'])).toEqual({
    program: process.execPath,
    args: [bin.path("node_modules", "a", "cli.js"), '50% "off"\n& more'],
  });
});

test("another batch file gets quoted words, and none that cmd.exe would run", () => {
  const { file } = batch("powershell -File agent.ps1 %*");

  expect(throughBatch(file, ["a & b"]).args.at(-1)).toBe(`""${file}" "a & b""`);
  expect(() => throughBatch(file, ['" & del *'])).toThrow("cannot pass it this prompt");
});
