import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { write } from "../../ledger/write.ts";
import type { ListField } from "../../model/events/tasks.ts";
import { type Brief, difference } from "../../model/folds/difference.ts";
import type { Input } from "../../model/inputs/all.ts";
import { refuseClosed, requireTask } from "../tasks/select.ts";
import { type PassportResult, passportResult } from "./result.ts";

// A list goes by the name of its flag or of its field.
const LISTS: [RegExp, ListField][] = [
  [/^constraints?$/, "constraints"],
  [/^(write)?scope$/, "writeScope"],
  [/^next(actions?)?$/, "nextActions"],
  [/^tags?$/, "tags"],
];

export async function resolveScope(ctx: Context, typed: string[] | undefined): Promise<string[] | undefined> {
  async function resolve(entry: string): Promise<string> {
    // Some shells leave the backslash that kept them from expanding the `!`.
    const [, guarded] = /^\\?!(.+)/s.exec(entry) ?? [];
    const path = await ctx.workspace.files.resolve(guarded ?? entry);
    return guarded ? `!${path}` : path.replace(/^!/, "./!");
  }
  return typed && [...new Set(await Promise.all(typed.map(resolve)))];
}

async function without(ctx: Context, brief: Brief, removal: string): Promise<Brief> {
  const [, name = "", typed = ""] = /^([^=]*)=(.*)$/s.exec(removal) ?? [];
  const field = LISTS.find(([pattern]) => pattern.test(name.toLowerCase().replace(/[\s_-]/g, "")))?.[1];
  if (!field) {
    const hint = "Write <field>=<value>, where the field is constraint, write-scope, next or tag.";
    throw new AgentpackError("invalid-input", `"${oneLine(removal, 80)}" does not say what to remove.`, hint);
  }
  const isPath = field === "writeScope" && !brief.writeScope.includes(typed);
  const value = isPath ? ((await resolveScope(ctx, [typed]))?.[0] ?? typed) : typed;
  if (brief[field].includes(value)) return { ...brief, [field]: brief[field].filter((item) => item !== value) };
  const present = brief[field].map((item) => `"${oneLine(item, 80)}"`).join(", ") || "nothing";
  throw new AgentpackError("invalid-input", `"${oneLine(value, 80)}" is not in ${field}.`, `It holds ${present}.`);
}

export async function updateTask(ctx: Context, { key, ...input }: Input<"updateTask">): Promise<PassportResult> {
  const { id } = (await requireTask(ctx)).passport;
  if (Object.values(input).every((value) => value === undefined)) {
    const hint = 'Name what changes, such as `agentpack task update --next "Run the tests"`.';
    throw new AgentpackError("invalid-input", "The update has nothing in it.", hint);
  }
  const writeScope = (await resolveScope(ctx, input.writeScope)) ?? [];
  const { head } = await ctx.workspace.repository.head();
  await write(ctx, { name: "task-update", ledger: id, key }, async (writer) => {
    const task = await writer.load(taskProjection(id));
    refuseClosed(task);
    let kept: Brief = task.passport;
    for (const removal of input.remove ?? []) kept = await without(ctx, kept, removal);
    const change = difference(task.passport, {
      title: kept.title,
      objective: input.objective ?? kept.objective,
      risk: input.risk ?? kept.risk,
      nextActions: input.nextActions ?? kept.nextActions,
      constraints: [...kept.constraints, ...(input.constraints ?? [])],
      writeScope: [...kept.writeScope, ...writeScope],
      tags: [...kept.tags, ...(input.tags ?? [])],
    });
    // A keyed update is stored even if it changes nothing, or its retry could undo a later one.
    return change || key !== undefined ? writer.add(id, { type: "task-changed", ...change, head }, writer.id) : null;
  });
  return passportResult(ctx, id);
}
