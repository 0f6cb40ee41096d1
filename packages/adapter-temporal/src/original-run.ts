import { attempt } from "@agentpack/core/internal";
import type { Context } from "@temporalio/activity";

/** gRPC's status for a run whose history the namespace no longer keeps. */
const NOT_FOUND = 5;
const REMEMBERED = 1000;

const known = new Map<string, string>();

async function trace(client: Context["client"], namespace: string, workflowId: string, runId: string): Promise<string> {
  const first = await client.workflowService
    .getWorkflowExecutionHistory({ namespace, execution: { workflowId, runId }, maximumPageSize: 1 })
    .catch((error) => (error.code === NOT_FOUND ? null : Promise.reject(error)));
  const started = first?.history?.events?.[0]?.workflowExecutionStartedEventAttributes;
  const retried = (started?.attempt ?? 1) > 1 && started?.continuedExecutionRunId;
  return retried ? trace(client, namespace, workflowId, retried) : started?.originalExecutionRunId || runId;
}

/**
 * The run that the activity's workflow repeats through retries and resets, or else its own. The chain's first run would
 * not do: continue-as-new and cron keep that too, and number their activities from one again.
 */
export async function originalRun(context: Context): Promise<string | undefined> {
  const { namespace, workflowExecution: run } = context.info;
  // A mock environment has no client, and no history either.
  const client = attempt(() => context.client);
  if (!run || !client) return run?.runId;
  const original = known.get(run.runId) ?? (await trace(client, namespace, run.workflowId, run.runId));
  if (known.size >= REMEMBERED) known.clear();
  known.set(run.runId, original);
  return original;
}
