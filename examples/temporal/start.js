// Starts the workflow, waits for it, and prints its result. The argument is the workflow's id.
// With FAIL_ONCE, its first run fails at the end, to show that a retry writes nothing twice.
import { Client, Connection } from "@temporalio/client";

const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS ?? "127.0.0.1:7233" });
const workflowId = process.argv[2] ?? "greet";
const result = await new Client({ connection }).workflow.execute("greet", {
  taskQueue: "agentpack",
  workflowId,
  args: [{ failOnce: Boolean(process.env.FAIL_ONCE) }],
  retry: { maximumAttempts: 2 },
});
console.log(JSON.stringify(result));
await connection.close();
