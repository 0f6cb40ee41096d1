import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { LIBRARY_PAGE } from "./library-examples.ts";

const STORY = `
import { createPack, memoryStore, memoryWorkspace } from "@agentpack/core";

export async function tell() {
  const pack = createPack({ store: memoryStore(), workspace: memoryWorkspace({ "src/pay.ts": "pay()" }) });
  await pack.startTask({ title: "Fix the double charge", writeScope: ["src/**/*.ts"], key: "start" });
  await pack.recordDeadEnd({ text: "Retry inside the client", reason: "Sends the order twice" });
  await pack.recordSource({ path: "src/pay.ts", summary: "Charges without a key" });
  await pack.addEvidence({ command: "npm test", content: "1 passing", exitCode: 0 });
  await pack.checkpoint({ summary: "Cause found" });
  await pack.importMarkdown({ markdown: "Next: Add a key" });
  const gate = await pack.gate({ files: ["src/pay.ts"] });
  const { markdown } = await pack.resume({ query: "retry" });
  return { markdown, allowed: gate.ok };
}`;

test("the built core bundles for a browser, and works with only the web globals that the docs name", async () => {
  const { outputFiles, warnings } = await build({
    // Resolved as a dependent would, to the built package.
    stdin: { contents: STORY, resolveDir: fileURLToPath(new URL("../packages/git", import.meta.url)) },
    tsconfigRaw: "{}",
    bundle: true,
    platform: "browser",
    format: "iife",
    globalName: "story",
    write: false,
  });
  expect(warnings).toEqual([]);
  const web = { crypto, TextEncoder, TextDecoder, structuredClone, atob, btoa, setTimeout, clearTimeout };
  for (const name of Object.keys(web)) expect(LIBRARY_PAGE).toContain(`\`${name}`);

  const { markdown, allowed } = await runInNewContext(`${outputFiles[0].text}; story.tell()`, web);
  expect(allowed).toBe(true);
  expect(markdown).toContain("- Add a key");
  expect(markdown).toContain("Retry inside the client — why: Sends the order twice");
  expect(markdown).toContain("src/pay.ts (unchanged): Charges without a key");
});
