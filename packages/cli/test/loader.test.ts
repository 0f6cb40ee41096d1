import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BIN, tempDir } from "#kit";
import { version } from "../package.json";

const printVersion = (bin, flags = []) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, bin, "--version"], { encoding: "utf8" });
  return { status, stdout, stderr };
};
const working = { status: 0, stdout: `${version}\n`, stderr: "" };

test("the command works when V8 turns down its compiled code", () => {
  expect(printVersion(BIN, ["--no-opt"])).toEqual(working);
});

test("the command works when its compiled code is cut short or missing", () => {
  const dist = tempDir();
  cpSync(dirname(BIN), dist, { recursive: true });
  const compiled = readdirSync(dist).filter((name) => name.endsWith(".bin"));
  expect(compiled).not.toEqual([]);
  for (const damage of [(file) => truncateSync(file, 1000), (file) => rmSync(file)]) {
    for (const name of compiled) damage(join(dist, name));
    expect(printVersion(join(dist, "bin.js"))).toEqual(working);
  }
});

test("the build's rehearsal reached its end, so the usual commands have compiled code", () => {
  const loader = readFileSync(BIN, "utf8");
  for (const command of ["hook", "record", "resume", "status", "search"]) expect(loader).toContain(`"./${command}-`);
});
