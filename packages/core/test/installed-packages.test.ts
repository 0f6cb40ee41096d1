import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

const IGNORED = { ".gitignore": "node_modules\n.venv\nuv.lock\n", "api/a.js": "1\n", "web/b.js": "1\n" };
const SITE = ".venv/lib/python3.12/site-packages";

async function passed(files) {
  const repo = tempRepo(IGNORED);
  repo.write(files);
  const pack = await openPack(repo);
  await pack.startTask({ title: "Upgrade" });
  await pack.run({ command: "node -e 0", family: "test" });
  return { repo, pack, check: async () => (await pack.listEvidence()).evidence.at(-1) };
}

test.each([
  ["npm", "node_modules/.package-lock.json", "node_modules/.package-lock.json", "node_modules/"],
  ["pnpm", "node_modules/.pnpm/lock.yaml", "node_modules/.pnpm/lock.yaml", "node_modules/"],
  ["Bun", "node_modules/a/index.js", "node_modules/b/index.js", "node_modules/"],
  ["pip", `${SITE}/a-1.0.dist-info/RECORD`, `${SITE}/a-2.0.dist-info/RECORD`, ".venv/"],
  ["an ignored lock file", "uv.lock", "uv.lock", "uv.lock"],
])("an install by %s makes a check stale, and the same install again does not", async (_, before, after, path) => {
  const { repo, check } = await passed({ [before]: "1" });
  repo.write({ [before]: "1", "node_modules/.cache/x": "built", [`${SITE}/__pycache__/x`]: "built" });
  expect(await check()).toMatchObject({ freshness: "fresh" });
  repo.write({ [after]: "2" });
  expect(await check()).toMatchObject({ freshness: "stale", changedSince: [path] });
});

test("the resume says that it was the packages", async () => {
  const { repo, pack } = await passed({ "node_modules/.package-lock.json": "1" });
  repo.remove("node_modules");
  expect((await pack.resume()).markdown).toContain("stale: the packages installed in node_modules/ changed since");
});

test("another machine compares lock files, and not what is installed", async () => {
  const { pack } = await passed({ "node_modules/.package-lock.json": "1", "uv.lock": "1" });
  const { bytes } = await pack.exportBundle();
  const other = tempRepo(IGNORED);
  other.write({ "node_modules/.package-lock.json": "2", "uv.lock": "1" });
  const there = await openPack(other);
  await there.importBundle({ bytes, write: true });
  const check = async () => (await there.with({ task: "upgrade" }).listEvidence()).evidence.at(-1);
  expect(await check()).toMatchObject({ freshness: "fresh" });
  other.write({ "uv.lock": "2" });
  expect(await check()).toMatchObject({ freshness: "stale", changedSince: ["uv.lock"] });
});
