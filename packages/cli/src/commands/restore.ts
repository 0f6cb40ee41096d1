import { oneLine, type RestoreResult } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { stateLine } from "../format/changes.ts";
import { columns, count, indent } from "../format/layout.ts";
import { LEFT_ALONE } from "../format/left-alone.ts";

export const restore: Command = command({
  description: "Restore a checkpoint's files or task state; previews unless --write",
  examples: ["restore last-green", "restore <checkpoint> --path src --write"],
  args: {
    checkpoint: {
      description: "A checkpoint's id, or last-green for the files that last passed the tests",
      ids: "checkpoints",
    },
  },
  flags: {
    mode: { description: "What to restore, by default files", values: ["files", "task", "both"] },
    path: { description: "Only this file, folder or glob", repeats: true },
    all: { description: "Also restore ignored files, and files outside the task's write scope", type: "switch" },
    undo: { description: "Undo an earlier restore; name the safety checkpoint that it printed", type: "switch" },
    write: { description: "Make the changes, after saving your files in a safety checkpoint", type: "switch" },
  },
  async run({ path, ...input }, { open, key, cwd }) {
    const json = await (await open()).restore({ ...input, paths: path, key });
    // The command has to work from where this one was typed.
    if (json.undo && cwd !== process.cwd()) json.undo += ` --root ${quoted(cwd)}`;
    return { json, text: render(json, Boolean(path?.length)) };
  },
});

const quoted = (word: string): string =>
  process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;

const MOST_LEFT_ALONE = 20;

/** Every project has ignored files, the clients' settings among them. Unless --path asks for them, they get one line. */
function leftAloneLines({ leftAlone, reasons }: RestoreResult, picked: boolean): string[] {
  const ignored = leftAlone.filter((path) => reasons[path] === "ignored").length;
  const counted = !picked && ignored > 1;
  const named = leftAlone.filter((path) => !counted || reasons[path] !== "ignored");
  const rows = named.slice(0, MOST_LEFT_ALONE).map((path) => [oneLine(path), LEFT_ALONE[reasons[path] ?? "blocked"]]);
  const more = named.length - rows.length;
  if (counted) rows.unshift([count(ignored, "file"), `${LEFT_ALONE.ignored}; --json names them`]);
  return [...columns(rows), ...(more > 0 ? [`and ${more} more; --json lists them all`] : [])];
}

function render(result: RestoreResult, picked: boolean): string {
  const { written, files, task, notes, undo } = result;
  const id = oneLine(result.checkpoint);
  const parts = [files.length > 0 && count(files.length, "file"), task.length > 0 && "the task state"].filter(Boolean);
  const changes = parts.length > 0;
  return [
    changes
      ? `${written ? "Restored" : "Would restore"} ${parts.join(" and ")} from ${id}`
      : `Nothing to restore from ${id}.`,
    ...columns(files.map(({ action, path }) => [`  ${action}`, oneLine(path)])),
    ...task.map((change) => `  ${stateLine(change)}`),
    ...indent("Left alone", leftAloneLines(result, picked)),
    ...notes.map(({ message, hint }) => oneLine(`${message} ${hint}`)),
    ...(undo ? [`Undo with: ${oneLine(undo)}`] : changes ? ["Nothing was changed. Add --write to apply it."] : []),
  ].join("\n");
}
