import { type CheckpointDiff, oneLine } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { patchLines, stateLine } from "../format/changes.ts";
import { columns, indent } from "../format/layout.ts";

export const diff: Command = command({
  description: "Show what changed since a checkpoint, or between two",
  examples: ["diff", "diff <from> <to> --patch"],
  args: {
    from: { description: "A checkpoint; by default the latest named one", ids: "checkpoints", optional: true },
    to: { description: "A checkpoint; by default the files as they are now", ids: "checkpoints", optional: true },
  },
  flags: { patch: { description: "Show the changed lines", type: "switch", short: "p" } },
  async run(input, { open }) {
    const json = await (await open()).diff(input);
    return { json, text: render(json) };
  },
});

function render({ from, to, files, notCompared, task }: CheckpointDiff): string {
  const span = oneLine(to ? `from ${from} to ${to}` : `since ${from}`);
  if (files.length + notCompared.length + task.length === 0) return `No changes ${span}.`;
  const rows = files.map((file) => [file.change, oneLine(file.from ? `${file.from} -> ${file.path}` : file.path)]);
  const patches = files.flatMap(({ patch }) => patchLines(patch));
  return [
    ...indent(`Files ${span}`, columns(rows)),
    ...indent(
      "May differ too, but not in both snapshots",
      notCompared.map((path) => oneLine(path)),
    ),
    ...indent(`Task ${span}`, task.map(stateLine)),
    ...(patches.length > 0 ? ["", ...patches] : []),
  ].join("\n");
}
