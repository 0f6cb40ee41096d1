import { expect, test } from "vitest";
import { windowsLaunch } from "./windows.ts";

const NODE = "C:\\Program Files\\nodejs";
const FILES = [`${NODE}\\npm`, `${NODE}\\npm.cmd`, `${NODE}\\node.exe`, "D:\\app\\gradlew.bat", "D:\\app\\npm.cmd"];
const GIT = ["C:\\Git\\cmd\\git.exe", "C:\\Git\\bin\\sh.exe"];
const launch = (command, files = [...FILES, ...GIT]) =>
  windowsLaunch(command, {
    cwd: "D:\\app",
    env: { PATH: `"${NODE}";;C:\\Git\\cmd` },
    isFile: (path) => files.includes(path),
  });

test("npm is the batch file on PATH, and goes through cmd.exe", () => {
  expect(launch(["npm", "test"])).toMatchObject({ program: "cmd.exe", verbatim: true });
  expect(launch(["npm", "test"]).args.at(-1)).toBe(`""${NODE}\\npm.cmd" test"`);
  expect(launch(["./gradlew", "check"]).args.at(-1)).toBe('""D:\\app\\gradlew.bat" check"');
});

test("a program gets its words as they are, and a missing one is left for the system to report", () => {
  expect(launch(["node", "a & b"])).toEqual({ program: `${NODE}\\node.exe`, args: ["a & b"], verbatim: false });
  expect(launch(["missing"]).program).toBe("missing");
});

test.each([
  ["", '""'],
  ["a & b", '"a & b"'],
  ['" & del *', '""" & del *"'],
  ['a\\"b', '"a\\\\""b"'],
  ["src\\", '"src\\\\"'],
  ["%PATH%", '"%%cd:~,%PATH%%cd:~,%"'],
])("%j reaches a batch file as one word", (word, spelled) => {
  expect(launch(["npm", word]).args.at(-1)).toBe(`""${NODE}\\npm.cmd" ${spelled}"`);
});

test("a line break, at which cmd.exe would drop the rest, is refused", () => {
  expect(() => launch(["npm", "a\nb"])).toThrow("line break");
});

test.each(["npm test", "cd api && npm test", 'jest -t "a; b" 2>&1 | more'])("%j goes to cmd.exe", (line) => {
  expect(launch(line).args.at(-1)).toBe(`"${line}"`);
});

test.each(["echo a; npm test", "echo a\nnpm test", "CI=1 npm test", "echo ^&& npm test", "rem && npm test"])(
  "%j, which cmd.exe would read otherwise, goes to git's sh or is not run",
  (line) => {
    expect(launch(line)).toEqual({ program: GIT[1], args: ["-c", line], verbatim: false });
    expect(() => launch(line, FILES)).toThrow("needs sh");
  },
);
