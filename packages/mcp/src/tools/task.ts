import { inputs, oneLine, type Pack, type PassportResult } from "@agentpack/core";
import { type Operation, operation, type Tool } from "../tool.ts";
import { advice, rows } from "../wording.ts";

const BRIEF = ["objective", "constraints", "writeScope", "nextActions", "risk", "tags"] as const;

function changed(verb: string, { passport, findings }: PassportResult): string {
  return [oneLine(`${verb} ${passport.id} (${passport.status}).`), ...findings.map(advice)].join("\n");
}

/** Lets `id` name a task other than the current one. */
function onAnyTask({ entries, listed, run }: Operation): Operation {
  const { id } = inputs.passport.entries;
  const pick = (pack: Pack, task: unknown) => (task === undefined ? pack : pack.with({ task: String(task) }));
  return {
    entries: { ...entries, id },
    listed: [...listed, "id"],
    run: (pack, { id: task, ...input }) => run(pick(pack, task), input),
  };
}

const actions: Record<string, Operation> = {
  start: operation(inputs.startTask, ["title", ...BRIEF], async (pack, input) =>
    changed("Started", await pack.startTask(input)),
  ),
  update: onAnyTask(
    operation(inputs.updateTask, [...BRIEF, "remove"], async (pack, input) =>
      changed("Updated", await pack.updateTask(input)),
    ),
  ),
  list: operation(inputs.listTasks, ["open", "query"], async (pack, input) => {
    const { tasks } = await pack.listTasks(input);
    const lines = tasks.map(({ id, status, current, title }) =>
      oneLine(`${id} (${status}${current ? ", current" : ""}): ${title}`, 300),
    );
    return rows(lines.reverse(), "Narrow it with open or query.").join("\n") || "No tasks.";
  }),
  close: onAnyTask(
    operation(inputs.closeTask, ["accept"], async (pack, input) => changed("Closed", await pack.closeTask(input))),
  ),
};

export const task: Tool = {
  description:
    'Manage the task (the current one, or id). start needs title. update replaces nextActions and appends to other lists; remove takes "field=value". accept says why closing without a passing check is fine.',
  actions,
};
