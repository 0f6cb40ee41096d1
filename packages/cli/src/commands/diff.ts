import { type CheckpointDiff, oneLine, plainText } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { columns, indent } from "../format/layout.ts";
import { paint } from "../terminal/colour.ts";

export const diff: Command = command({
  description: "Show what changed since a checkpoint, or between two",
  examples: ["diff", "diff <from> <to> --patch"],
  args: {
    from: { description: "A checkpoint; by default the latest named one", ids: "checkpoints", optional: true },
    to: { description: "A checkpoint; by default the worktree", ids: "checkpoints", optional: true },
  },
  flags: { patch: { description: "Show the changed lines", type: "switch", short: "p" } },
  async run(input, { open }) {
    const json = await (await open()).diff(input);
    return { json, text: render(json) };
  },
});

const stateValue = (value: string | string[] | null): string => oneLine([value].flat().join("; "), 200) || "none";

function patchLine(line: string): string {
  return line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line;
}

function render({ from, to, files, notCompared, task }: CheckpointDiff): string {
  const span = oneLine(to ? `from ${from} to ${to}` : `since ${from}`);
  if (files.length + notCompared.length + task.length === 0) return `No changes ${span}.`;
  const rows = files.map((file) => [file.change, oneLine(file.from ? `${file.from} -> ${file.path}` : file.path)]);
  const states = task.map(
    (change) => `${oneLine(change.field)}: ${stateValue(change.from)} -> ${stateValue(change.to)}`,
  );
  const patches = files.flatMap(({ patch }) => (patch ? plainText(patch).replace(/\n$/, "").split("\n") : []));
  return [
    ...indent(`Files ${span}`, columns(rows)),
    ...indent(
      "May differ too, but not in both snapshots",
      notCompared.map((path) => oneLine(path)),
    ),
    ...indent(`Task ${span}`, states),
    ...(patches.length > 0 ? ["", ...patches.map(patchLine)] : []),
  ].join("\n");
}
