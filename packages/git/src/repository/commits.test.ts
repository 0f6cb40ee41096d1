import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { open } from "../../test/kit.ts";

test("counts all new commits and lists the newest ten", async () => {
  const repo = tempRepo();
  const from = repo.git("rev-parse", "--short", "HEAD");
  const ids = Array.from({ length: 12 }, (_, at) => repo.commit(`étape ${at}\n\nbody`));
  const commits = ids.map((id, at) => ({ id, subject: `étape ${at}` })).reverse();
  const { repository } = open(repo);
  expect(await repository.commitsSince(from)).toEqual({ onTop: true, count: 12, commits: commits.slice(0, 10) });
  expect(await repository.commitsSince(ids[11])).toEqual({ onTop: true, count: 0, commits: [] });
});

test("a rewritten history is not on top", async () => {
  const repo = tempRepo();
  const from = repo.commit("old");
  repo.git("reset", "--hard", "HEAD~");
  const commits = [{ id: repo.commit("new"), subject: "new" }];
  expect(await open(repo).repository.commitsSince(from)).toEqual({ onTop: false, count: 1, commits });
});

test("an unknown commit, or text that is no id, gives null", async () => {
  const repo = tempRepo();
  const { repository } = open(repo);
  for (const from of ["a".repeat(40), "", "main", "--output=x"]) expect(await repository.commitsSince(from)).toBeNull();
  expect(existsSync(repo.path("x...HEAD"))).toBe(false);
});
