import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function project(files) {
  const repo = tempRepo(files);
  const pack = await openPack(repo);
  const add = (path, summary) => pack.recordSource({ path, summary });
  const all = async () =>
    (await pack.sourceStatus()).sources.map(({ summary, status }) => `${summary}: ${status}`).sort();
  return { repo, pack, add, all };
}

test.each(["s.js", "s.js:1-2"])(
  "a second conclusion about %s stands beside the first, until the file changes",
  async (path) => {
    const { repo, pack, add, all } = await project({ "s.js": "one\ntwo\nthree\n" });
    for (const summary of ["Retries", "Unsafe", "Unsafe", "Retries"]) await add(path, summary);
    expect(await all()).toEqual(["Retries: unchanged", "Unsafe: unchanged"]);
    expect((await pack.search({ query: "retries unsafe" })).hits).toHaveLength(2);
    repo.write({ "s.js": "uno\ndos\ntres\n" });
    await add(path, "Spanish");
    expect(await all()).toEqual(["Spanish: unchanged"]);
  },
);

test("pruning keeps what another branch or worktree has", async () => {
  const { repo, pack, add, all } = await project({ "a.js": "a\n" });
  const sibling = repo.worktree("sibling");
  sibling.write({ "draft.js": "draft\n" });
  await (await openPack(sibling)).recordSource({ path: "draft.js", summary: "Draft" });
  repo.git("checkout", "-qb", "feat");
  repo.write({ "größe.js": "feature\n" });
  repo.commit();
  await add("größe.js", "Feature");
  repo.git("checkout", "-q", "main");
  repo.write({ "gone.js": "gone\n" });
  await add("gone.js", "Gone");
  repo.remove("gone.js");
  await pack.pruneSources({ missing: true });
  expect(await all()).toEqual(["Draft: missing", "Feature: missing"]);
});

test("a one-line file has moved only where it was renamed", async () => {
  const line = 'export * from "./impl";\n';
  const endings = {
    missing: (repo) => [repo.remove("billing"), repo.commit(), repo.write({ "search/index.ts": line }), repo.commit()],
    moved: (repo) => repo.git("mv", "billing", "search"),
  };
  for (const [status, end] of Object.entries(endings)) {
    const { repo, add, all } = await project({ "billing/index.ts": line, "a.js": "a\n" });
    await add("billing/index.ts", "Entry");
    end(repo);
    expect(await all()).toEqual([`Entry: ${status}`]);
  }
});

test("conclusions that two clones record apart about one file all stand in both, each once", async () => {
  const [here, there] = [await project({ "s.js": "one\n" }), await project({ "s.js": "one\n" })];
  const { id } = (await here.pack.startTask({ title: "Read" })).passport;
  async function send(from, to) {
    const { bytes } = await from.pack.with({ task: id }).exportBundle();
    await to.pack.importBundle({ bytes, write: true });
  }
  await send(here, there);
  for (const summary of ["Retries", "Short"]) await here.add("s.js", summary);
  for (const summary of ["Unsafe", "short"]) await there.add("s.js", summary);
  await send(here, there);
  await send(there, here);
  for (const { all } of [here, there])
    expect(await all()).toEqual(["Retries: unchanged", "Unsafe: unchanged", "short: unchanged"]);
});
