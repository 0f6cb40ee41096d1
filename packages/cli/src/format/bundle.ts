import { type BundleImport, type BundleSummary, oneLine } from "@agentpack/core";
import { checkLine } from "./evidence.ts";
import { columns, count, fields, indent, some } from "./layout.ts";
import { LEFT_ALONE } from "./left-alone.ts";

export function describeBundle({ passport, events, sources, chats, changes, ...file }: BundleSummary): string {
  const on = changes?.commit ? ` on ${changes.commit.slice(0, 7)}` : "";
  return [
    ...fields(
      {
        Task: `${passport.title} (${file.taskId})`,
        Objective: passport.objective,
        Status: passport.status,
        Next: passport.nextActions,
        Events: Object.entries(events)
          .map(([type, number]) => `${number} ${type}`)
          .join(", "),
        Sources: some(sources, 10),
        Chats: chats.length > 0 && chats.length,
        Changes: changes ? `${count(changes.files.length, "file")}${on}` : "none",
      },
      400,
    ),
    ...columns(changes?.files.map(({ change, path }) => [`  ${change}`, oneLine(path)]) ?? []),
    `Digest: ${file.digest} (format ${file.format}, ${count(file.size, "byte")})`,
  ].join("\n");
}

const REASONS = {
  ...LEFT_ALONE,
  differs: "differs from the version that the change was made on",
  "other-base": "was changed on another commit than HEAD",
};

function headline({ written, outcome, taskId, title, newEvents, newChats }: BundleImport): string {
  const task = `"${oneLine(title, 80)}" (${oneLine(taskId)})`;
  if (outcome === "unchanged") return `${task} already has all of it.`;
  if (outcome === "conflict") return `Cannot import ${task}. Nothing was changed.`;
  const verb = written ? { create: "Created", update: "Updated" }[outcome] : `Would ${outcome}`;
  return `${verb} ${task}: ${count(newEvents, "new event")}${newChats > 0 ? `, ${count(newChats, "chat")}` : ""}`;
}

function nextStep({ written, outcome, taskId, status, conflicts, undo }: BundleImport): string[] {
  if (conflicts.some(({ reason }) => reason === "other-base")) return [];
  if (conflicts.length > 0) return ["Set those files aside (`git stash -u`), or leave out --with-changes."];
  if (!written)
    return outcome === "create" || outcome === "update" ? ["Nothing was changed. Add --write to apply it."] : [];
  return [
    ...(undo ? [`Take the files back with: ${oneLine(undo)}`] : []),
    ...(outcome === "create" && (status === "parked" || status === "blocked")
      ? [`Take it up with: agentpack task switch ${oneLine(taskId)}`]
      : []),
  ];
}

export function describeImport(result: BundleImport): string {
  const { outcome, files, conflicts, sources, evidence } = result;
  const gains = outcome === "create" || outcome === "update";
  const details = [
    ...indent("Files", columns(files.map(({ action, path }) => [action, oneLine(path)]))),
    ...indent("Sources, against the files here", columns(sources.map(({ status, path }) => [status, oneLine(path)]))),
    ...indent(
      "Checks, against the files here",
      evidence.map((check) => checkLine(check)),
    ),
  ];
  return [
    headline(result),
    ...(gains ? details : []),
    ...indent("Conflicts", columns(conflicts.map(({ path, reason }) => [oneLine(path), REASONS[reason]]))),
    ...nextStep(result),
  ].join("\n");
}
