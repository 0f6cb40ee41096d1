import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

test("a patch names a changed env file without its content", async () => {
  const repo = tempRepo({ ".gitignore": ".env\n", ".env": "SALT=q8Zr2LmX\n" });
  const pack = await openPack(repo);
  repo.write({ ".agentpack/config.json": '{"packFormat":1,"checkpoint":{"includeSecrets":true}}' });
  await pack.checkpoint({ summary: "before" });
  repo.write({ ".env": "SALT=q8Zr2LmY\n" });
  const { files } = await pack.diff({ patch: true });
  expect(files).toMatchObject([{ path: ".env", change: "changed" }]);
  expect(files[0].patch).not.toContain("q8Zr");
});
