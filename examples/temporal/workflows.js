import { proxyPack } from "@agentpack/adapter-temporal/workflow";
import { ApplicationFailure, proxyActivities, workflowInfo } from "@temporalio/workflow";

// A worker that is silent for this long counts as dead, and its activity goes to another.
const options = { startToCloseTimeout: "10 minutes", heartbeatTimeout: "10 seconds" };
const pack = proxyPack(options);
const { writeCode, writeTest } = proxyActivities(options);

export async function greet({ failOnce }) {
  const { task } = await pack.startTask({
    title: "Add a greeting",
    writeScope: ["greet.mjs", "greet.test.mjs"],
    nextActions: ["Write greet.mjs", "Test it"],
  });
  await writeCode({ task, role: "builder" });
  await writeTest({ task, role: "builder" });
  const { outcome } = await pack.run({ task, role: "reviewer" }, { command: ["node", "--test", "greet.test.mjs"] });
  await pack.checkpoint(
    { task },
    { summary: `Greeting written; tests ${outcome}`, nextActions: ["Review and commit"] },
  );
  if (failOnce && workflowInfo().attempt === 1) throw ApplicationFailure.retryable("The whole workflow runs again.");
  return { task, outcome };
}
