import { inputs } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { changed } from "../format/passport.ts";

export const lifecycle: Record<string, Command> = {
  switch: command({
    description: "Take up a parked or blocked task here, parking the current one; no file changes",
    examples: ["task switch fix-the-double-charge"],
    args: { id: { description: "An id, its start or its slug", ids: "tasks" } },
    run: async (input, { open, key }) => changed("Switched to", await (await open()).switchTask({ ...input, key })),
  }),

  park: command({
    description: "Put the task aside",
    examples: ["task park"],
    run: async (_, { open, key }) => changed("Parked", await (await open()).parkTask({ key })),
  }),

  block: command({
    description: "Mark the task as waiting for something",
    examples: ['task block --reason "Needs a sandbox key"'],
    flags: { reason: { description: "What it waits for", type: "text", required: true } },
    run: async (input, { open, key }) => changed("Blocked", await (await open()).blockTask({ ...input, key })),
  }),

  unblock: command({
    description: "Go on with a blocked task",
    examples: ["task unblock"],
    run: async (_, { open, key }) => changed("Unblocked", await (await open()).unblockTask({ key })),
  }),

  verify: command({
    description: "Begin verifying the task, or give the verdict",
    examples: ["task verify", 'task verify --status failed --summary "Refunds are still doubled"'],
    flags: {
      status: {
        description: "The verdict; failed reopens the task",
        values: inputs.verifyTask.entries.status.wrapped.options,
      },
      evidence: { description: "Evidence for it", placeholder: "id", repeats: true },
      summary: { description: "What was found", type: "text" },
    },
    async run(input, { open, key }) {
      const json = await (await open()).verifyTask({ ...input, key });
      return changed(
        input.status === "failed" ? "Reopened" : "Verifying",
        json,
        `, verification ${json.passport.verification.status}`,
      );
    },
  }),

  close: command({
    description: "Complete the task",
    examples: ["task close", 'task close --accept "Checked in the browser"'],
    flags: {
      accept: { description: "Why it is done without a fresh passing check", type: "text", placeholder: "note" },
    },
    async run(input, { open, key }) {
      const json = await (await open()).closeTask({ ...input, key });
      return changed("Closed", json, `, verification ${json.passport.verification.status}`);
    },
  }),

  reopen: command({
    description: "Take up a closed task again, parking the current one",
    examples: ["task reopen fix-the-double-charge"],
    args: { id: { description: "An id, its start or its slug", ids: "tasks" } },
    run: async (input, { open, key }) => changed("Reopened", await (await open()).reopenTask({ ...input, key })),
  }),

  abandon: command({
    description: "Give a task up; its records stay",
    examples: ['task abandon --reason "Fixed upstream"'],
    args: {
      id: { description: "An id, its start or its slug; by default the current task", ids: "tasks", optional: true },
    },
    flags: { reason: { description: "Why", type: "text" } },
    run: async (input, { open, key }) => changed("Abandoned", await (await open()).abandonTask({ ...input, key })),
  }),
};
