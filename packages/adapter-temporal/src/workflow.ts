import { type ActivityOptions, ApplicationFailure, proxyActivities } from "@temporalio/workflow";
import { activityName, OPERATIONS, OVERSIZE_HINT, oversize, type PackProxy } from "./contract.ts";

export type { PackProxy, TaskReceipt, TaskRef } from "./contract.ts";

/** The pack's activities, for a workflow. By default an attempt may take an hour, and a worker be silent for a minute. */
export function proxyPack(options: ActivityOptions = {}): PackProxy {
  const activities = proxyActivities({ startToCloseTimeout: "1 hour", heartbeatTimeout: "1 minute", ...options });
  const methods = (["startTask", ...OPERATIONS] as const).map((operation) => [
    operation,
    async (...args: unknown[]) => {
      // Only here can it be stopped: scheduling an activity writes its input to the history.
      const problem = oversize(`The input of ${operation}`, args);
      if (problem) throw ApplicationFailure.nonRetryable(`${problem} ${OVERSIZE_HINT}`, "over-limit");
      return activities[activityName(operation)]?.(...args);
    },
  ]);
  return Object.fromEntries(methods);
}
