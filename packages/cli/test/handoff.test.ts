import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { project } from "./project.ts";

const FILES = {
  "src/sum.mjs": "export const sum = (a, b) => a - b;\n",
  "sum.test.mjs": 'import { sum } from "./src/sum.mjs";\nif (sum(1, 2) !== 3) throw new Error("wrong sum");\n',
};
const TEST = ["run", "--family", "test", "--", process.execPath, "sum.test.mjs"];

test("init ignores the pack, and a second init changes nothing", () => {
  const repo = tempRepo();
  expect(repo.json("init").created).toBe(true);
  const ignored = repo.read(".gitignore");
  expect(repo.json("init").created).toBe(false);
  expect(repo.read(".gitignore")).toBe(ignored);
  expect(repo.git("status", "--porcelain")).toBe("?? .gitignore");
});

test("what one process records, the next resumes", () => {
  const repo = project(FILES);
  repo.ok("task", "start", "Fix sum", "--objective", "Sums are right", "--constraint", "Keep the API");
  repo.ok("source", "add", "src/sum.mjs:1-1", "--summary", "It subtracts");
  expect(repo.cli(TEST).code).toBe(1);
  repo.ok("record", "dead-end", "Negate the argument", "--reason", "Hides the fault", "--file", "src/sum.mjs");
  repo.write({ "src/sum.mjs": "export const sum = (a, b) => a + b;\n" });
  repo.ok(...TEST);
  repo.ok("record", "decision", "Fix the operator");
  repo.ok("checkpoint", "-m", "Tests pass", "--next", "Write the changelog");

  const { markdown, estimatedTokens } = repo.json("resume", "--preset", "quick");
  const said = [
    "Sums are right",
    "Keep the API",
    "It subtracts",
    "Hides the fault",
    "Fix the operator",
    "the changelog",
  ];
  for (const text of said) expect(markdown).toContain(text);
  expect(estimatedTokens).toBeLessThanOrEqual(1200);
  expect(repo.ok("resume", "--preset", "quick").trimEnd()).toBe(markdown.trimEnd());
  expect(repo.ok("status")).toMatch(/Fix sum.*Write the changelog.*passed.*fresh/s);
  expect(repo.json("source", "status").sources).toMatchObject([{ path: "src/sum.mjs", status: "changed" }]);
  expect(repo.json("task", "close").passport).toMatchObject({
    status: "completed",
    verification: { status: "passed" },
  });
});

test("an update appends to lists, replaces the next actions and removes what it is told to", () => {
  const repo = project();
  repo.ok("task", "start", "Fix", "--constraint", "a=1", "--constraint", "b", "--next", "old");
  const { passport } = repo.json("task", "update", "--constraint", "c", "--next", "new", "--remove", "constraint=a=1");
  expect(passport).toMatchObject({ constraints: ["b", "c"], nextActions: ["new"] });
  expect(repo.json("task", "list").tasks).toMatchObject([{ id: passport.id, status: "active", current: true }]);
});

test("a retracted record leaves the resume and stays in the replay", () => {
  const repo = project();
  const { id } = repo.json("record", "decision", "Use floats for money").event;
  repo.ok("retract", id, "--reason", "They round");
  expect(repo.ok("resume")).not.toContain("Use floats");
  expect(repo.ok("replay")).toContain("Use floats");
  expect(repo.ok("show", id)).toMatch(/retracted/i);
});

test("diff names what changed since the checkpoint, and shows it on request", () => {
  const repo = project(FILES);
  const { id } = repo.json("checkpoint", "-m", "Before").checkpoint;
  repo.write({ "src/sum.mjs": "changed\n" });
  expect(repo.json("checkpoint", "list").checkpoints).toMatchObject([{ id }]);
  expect(repo.json("diff").files).toEqual([{ path: "src/sum.mjs", change: "changed" }]);
  expect(repo.ok("diff", id, "--patch")).toContain("\n+changed");
});

test("export replaces an earlier export, and no other file", () => {
  const repo = project();
  repo.ok("export", "--to", "markdown", "--output", "docs/handoff.md");
  repo.write({ "docs/handoff.md": `\uFEFF${repo.read("docs/handoff.md").replaceAll("\n", "\r\n")}` });
  repo.ok("record", "decision", "Ship on Monday");
  repo.ok("export", "--to", "markdown", "--output", "docs\\handoff.md");
  expect(repo.read("docs/handoff.md")).toContain("Ship on Monday");
  expect(repo.ok("export", "--to", "markdown")).toContain("Ship on Monday");

  repo.write({ "docs/handoff.md": `${repo.read("docs/handoff.md")}My own addition\n` });
  for (const path of ["README.md", "docs/handoff.md"]) {
    const before = repo.read(path);
    expect(repo.json("export", "--to", "markdown", "--output", path).error.code).toBe("file-exists");
    expect(repo.read(path)).toBe(before);
  }
});
