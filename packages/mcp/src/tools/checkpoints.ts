import { type CheckpointDiff, inputs, oneLine, plainText } from "@agentpack/core";
import { operation, type Tool } from "../tool.ts";
import { rows } from "../wording.ts";

export const checkpoint: Tool = {
  description: "Save the files and task state, at a milestone or before stopping. nextActions replaces the list.",
  operation: operation(inputs.checkpoint, ["summary", "status", "nextActions"], async (pack, input) => {
    const { id, skipped } = (await pack.checkpoint(input)).checkpoint;
    const gaps = skipped.map(({ path, reason }) => oneLine(`Not in it: ${path} (${reason})`, 300));
    return [`Saved checkpoint ${id}.`, ...rows(gaps, `\`agentpack show ${id}\` lists them.`, 600)].join("\n");
  }),
};

function fileRows({ change, path, from, patch }: CheckpointDiff["files"][number]): string[] {
  // Indented, so that a file's content cannot pose as a line of ours.
  const body = patch ? plainText(patch).trimEnd().split("\n") : [];
  return [oneLine(`${change} ${from ? `${from} -> ` : ""}${path}`), ...body.map((line) => `  ${line}`)];
}

function stateRow({ field, from, to }: CheckpointDiff["task"][number]): string {
  const shown = (value: unknown) => oneLine(JSON.stringify(value), 400);
  return `task ${oneLine(field)}: ${shown(from)} -> ${shown(to)}`;
}

export const diff: Tool = {
  description: "Show what changed between two checkpoints, by default from the latest to now.",
  readOnly: true,
  operation: operation(inputs.diff, ["from", "to", "patch"], async (pack, input) => {
    const { from, to, files, notCompared, task } = await pack.diff(input);
    const range = `from checkpoint ${from} to ${to ?? "the worktree"}`;
    const lines = [
      ...task.map(stateRow),
      ...notCompared.map((path) => oneLine(`not compared ${path}`)),
      ...files.flatMap(fileRows),
    ];
    if (lines.length === 0) return `No changes ${range}.`;
    return [`Changes ${range}:`, ...rows(lines, "`agentpack diff` prints every line.")].join("\n");
  }),
};
