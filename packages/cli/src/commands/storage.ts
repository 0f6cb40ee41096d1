import { type Collection, oneLine } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { ROUTE_FLAGS } from "../args/route-flags.ts";
import { columns, count, indent, some } from "../format/layout.ts";

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

const report = command({
  description: "Show how much the pack stores, in counts and bytes",
  examples: ["storage"],
  async run(_, { open }) {
    const json = await (await open()).storage();
    const { bytes, checkpoints } = json;
    const kinds = `${checkpoints.named} named, ${checkpoints.auto} automatic, ${checkpoints.safety} safety`;
    const rows = columns([
      ["Snapshots", size(bytes.snapshots), count(json.snapshots, "snapshot")],
      ["Manifests", size(bytes.manifests)],
      ...(bytes.temporary > 0 ? [["Temporary", size(bytes.temporary)]] : []),
      ["Ledgers", size(bytes.ledgers), `${count(json.events, "event")}, ${count(json.tasks, "task")}`],
      ["Evidence", size(bytes.evidence)],
      ["Cache", size(bytes.cache)],
      ["Other", size(bytes.other)],
      ["Total", size(bytes.total)],
    ]);
    const text = [
      ...rows,
      `Checkpoints: ${kinds}${checkpoints.collected > 0 ? `; the files of ${checkpoints.collected} are collected` : ""}`,
      `Snapshot store: ${size(bytes.store)} of ${size(json.maxStoreBytes)}`,
    ];
    return { json, text: text.join("\n") };
  },
});

const DROPPED = {
  expired: "past retention",
  "over-cap": "over the cap",
  unrecorded: "that no checkpoint names",
};

function describe({ written, drop, kept, bytes, findings }: Collection): string {
  const work = drop.length > 0 || bytes.freed > 0;
  const outcome = `${count(drop.length, "snapshot")} and ${written ? "freed" : "free"} ${size(bytes.freed)}`;
  const groups = Object.entries(DROPPED).flatMap(([reason, words]) => {
    const group = drop.filter((one) => one.reason === reason);
    const ids = group.flatMap(({ checkpoints }) => checkpoints);
    return group.length > 0 ? [`  ${group.length} ${words}${ids.length > 0 ? `: ${some(ids, 5)}` : ""}`] : [];
  });
  const reasons = Object.entries(kept).map(([reason, n]) => `${n} ${reason}`);
  return [
    work ? `${written ? "Removed" : "Would remove"} ${outcome}.` : "Nothing to remove.",
    ...groups,
    `Kept: ${reasons.join(", ") || "no snapshots"} (${size(bytes.after)})`,
    ...indent(
      "Every snapshot stays until this is fixed",
      findings.map(({ message, hint }) => oneLine(`${message} ${hint}`)),
    ),
    ...(work && !written ? ["Apply it with `agentpack storage gc --write`."] : []),
  ].join("\n");
}

const gc = command({
  description: "Delete expired snapshots of the files, and compact the rest",
  examples: ["storage gc --write"],
  flags: {
    write: { description: "Remove them; without it, only preview", type: "switch" },
    global: ROUTE_FLAGS.global,
  },
  async run({ global, ...input }, { open, openGlobally }) {
    // A global hook trusts no pack that came with the clone.
    const pack = global ? (await openGlobally(".", false))?.pack : await open();
    if (!pack) return null;
    const json = await pack.collectStorage(input);
    return { json, text: describe(json) };
  },
});

export const storage: Group = {
  description: "Show the pack's size, and remove old snapshots",
  examples: [report.examples[0], gc.examples[0]],
  default: report,
  commands: { gc },
};
