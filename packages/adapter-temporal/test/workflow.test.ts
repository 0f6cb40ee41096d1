import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { expect, test } from "vitest";
import { proxyPack } from "../src/workflow.ts";

test("the workflow entry bundles for the sandbox with no code of core", async () => {
  const workflowsPath = fileURLToPath(new URL("../dist/workflow.js", import.meta.url));
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
  expect(code).toContain("function proxyPack");
  expect(code).not.toMatch(/class \w*AgentpackError|AgentpackError = class|node_modules\/valibot/);
});

test("a large input is refused before an activity is scheduled with it", async () => {
  const adding = proxyPack().addEvidence({ task: "task_a" }, { content: "é".repeat(20_000) });
  await expect(adding).rejects.toMatchObject({ type: "over-limit", nonRetryable: true });
});
