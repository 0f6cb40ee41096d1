import { applyInstall, planInstall } from "@agentpack/clients";
import { type Finding, inputs, oneLine } from "@agentpack/core";
import { locate } from "@agentpack/store-fs";
import { command, type Flags, type Group, type Input } from "../args/command.ts";
import { columns, orElse } from "../format/layout.ts";
import { changed, passportLines } from "../format/passport.ts";
import { audit, gate } from "./task-checks.ts";
import { lifecycle } from "./task-lifecycle.ts";
import { role } from "./task-role.ts";

const BRIEF_FLAGS = {
  objective: { description: "What done looks like", type: "text" },
  constraint: { description: "A rule that the work must follow", type: "text", repeats: true },
  writeScope: {
    description: "A file, folder or glob that may be edited, or !<path> to protect one",
    placeholder: "path",
    repeats: true,
  },
  next: { description: "A next action; replaces the earlier ones", type: "text", repeats: true },
  risk: { description: "How risky the work is", values: inputs.startTask.entries.risk.wrapped.options },
  tag: { description: "A label", repeats: true },
} as const satisfies Flags;

function brief({ objective, constraint, writeScope, next, risk, tag }: Input<unknown, typeof BRIEF_FLAGS>) {
  return { objective, constraints: constraint, writeScope, nextActions: next, risk, tags: tag };
}

/** The task exists by now, so trouble with the clients' files is only a warning. */
async function extendInstall(worktree: string): Promise<Finding[]> {
  try {
    await applyInstall(await planInstall(await locate(worktree), { extend: true }));
    return [];
  } catch (error) {
    const message = `The new worktree has no client set-up: ${error instanceof Error ? error.message : error}`;
    return [{ code: "install-not-extended", message, hint: "Run there: agentpack install --extend --write" }];
  }
}

const start = command({
  description: "Start a task and make it the current one",
  examples: ['task start "Fix the double charge" --write-scope src/pay --next "Reproduce it"'],
  args: {
    title: { description: "A short name for the work; optional with --from-state", type: "text", optional: true },
  },
  flags: {
    ...BRIEF_FLAGS,
    worktree: { description: "Start it in a new sibling worktree, on its own branch", type: "switch" },
    fromState: {
      description: "Copy the goal, status and next actions that were recorded outside any task",
      type: "switch",
    },
  },
  async run({ title, worktree, fromState, ...flags }, { ensurePack, open, key }) {
    await ensurePack();
    const json = await (await open()).startTask({ title, ...brief(flags), worktree, fromState, key });
    if (worktree && json.passport.worktree) json.findings.push(...(await extendInstall(json.passport.worktree)));
    return changed("Started", json, worktree ? ` on ${json.passport.branch} in ${json.passport.worktree}` : "");
  },
});

const update = command({
  description: "Change the task; --next replaces the next actions, and other lists are added to",
  examples: ['task update --next "Add a test" --remove tag=urgent'],
  flags: {
    ...BRIEF_FLAGS,
    remove: {
      description: "Remove one item; the field is constraint, write-scope, next or tag",
      placeholder: "field=value",
      repeats: true,
    },
  },
  async run({ remove, ...flags }, { open, key }) {
    return changed("Updated", await (await open()).updateTask({ ...brief(flags), remove, key }));
  },
});

const list = command({
  description: "List tasks; * marks the current one",
  examples: ["task list --open"],
  flags: {
    status: {
      description: "Only tasks with this status",
      values: inputs.listTasks.entries.status.wrapped.item.options,
      repeats: true,
    },
    open: { description: "Only tasks that are not closed", type: "switch" },
    scope: { description: "Only tasks whose write scope overlaps this path", placeholder: "path" },
    query: { description: "Only tasks that mention these words", type: "text" },
  },
  async run(input, { open }) {
    const json = await (await open()).listTasks(input);
    const rows = json.tasks.map((task) => [
      `${task.current ? "*" : " "} ${oneLine(task.id)}`,
      task.status,
      oneLine(task.title, 120),
    ]);
    return { json, text: orElse(columns(rows), "No tasks.") };
  },
});

const passport = command({
  description: "Show a task's objective, constraints, write scope, next actions and status",
  examples: ["task passport"],
  args: {
    id: {
      description: "The task's id, the start of it, or its slug; by default the current task",
      ids: "tasks",
      optional: true,
    },
  },
  async run(input, { open }) {
    const json = await (await open()).passport(input);
    return { json, text: passportLines(json.passport).join("\n"), findings: json.findings };
  },
});

export const task: Group = {
  description: "Start, change, check and close tasks",
  examples: ['task start "Fix the double charge"', "task passport"],
  commands: { start, update, list, passport, ...lifecycle, role, audit, gate },
};
