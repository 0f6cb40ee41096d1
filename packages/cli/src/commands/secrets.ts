import { oneLine, type SecretFinding, type SecretScan, type SecretsRedaction } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { columns, count, indent, some } from "../format/layout.ts";
import { spareMemory } from "../spare-memory.ts";

const MAX_ROWS = 50;

function capped(lines: string[]): string[] {
  const more = lines.length - MAX_ROWS;
  return more > 0 ? [...lines.slice(0, MAX_ROWS), `and ${more} more, which --json lists`] : lines;
}

function rows(findings: SecretFinding[]): string[] {
  const cells = findings.map(({ file, line, event, field, kind }) => [
    oneLine(line === null ? file : `${file}:${line}`),
    kind,
    oneLine([event && `event ${event}`, field && `field ${field}`].filter(Boolean).join(", ")),
  ]);
  return capped(columns(cells));
}

const tally = (findings: SecretFinding[]): string =>
  `${count(findings.length, "finding")} in ${count(new Set(findings.map(({ file }) => file)).size, "file")}`;

function snapshotLines(snapshots: SecretScan["snapshots"]): string[] {
  const name = ({ snapshot, checkpoints }: (typeof snapshots)[number]) =>
    checkpoints.length > 0 ? `checkpoint ${some(checkpoints)}` : `snapshot ${snapshot.slice(0, 12)}`;
  const holding = snapshots.filter(({ files }) => files.length > 0);
  const partial = snapshots.filter(({ unread }) => unread > 0).length;
  const lines = holding.map((one) => `${name(one)}: ${some(one.files.map(({ path, kind }) => `${path} (${kind})`))}`);
  const kinds = new Set(holding.flatMap(({ files }) => files.map(({ kind }) => kind)));
  const advice = [
    ...(kinds.delete("file-name")
      ? ["`agentpack secrets redact --write` takes out those that are found by name."]
      : []),
    ...(kinds.size > 0
      ? ["Other files are kept exactly. List them under checkpoint.exclude, and use `agentpack checkpoint drop`."]
      : []),
  ];
  return [
    ...indent("Snapshots that hold secret-looking files", capped(lines)),
    ...advice,
    ...(partial > 0 ? [`In ${count(partial, "snapshot")}, some files were too large, too many or unreadable.`] : []),
  ];
}

const RENAME =
  "Its bundle has a clean id: run `agentpack bundle export` and `bundle import`, then delete the old folder in the pack's tasks/.";

const kept = ({ tasks, snapshots }: SecretScan): string[] => [
  ...indent(
    "A secret from a task's title is also in its id and folder name",
    tasks.map((id) => oneLine(id)),
  ),
  ...(tasks.length > 0 ? [RENAME] : []),
  ...snapshotLines(snapshots),
];

const CLEAN = "The records hold nothing that today's rules would redact.";

const scan = command({
  description: "Find secrets in the stored records, without printing them",
  examples: ["secrets scan"],
  flags: { strict: { description: "Exit 1 if a record or a task's id holds a secret", type: "switch" } },
  async run({ strict }, { open }) {
    spareMemory();
    const json = await (await open()).scanSecrets();
    const found = [
      ...indent(tally(json.findings), rows(json.findings)),
      "Remove them with `agentpack secrets redact --write`.",
    ];
    return {
      json,
      text: [...(json.findings.length === 0 ? [CLEAN] : found), ...kept(json)].join("\n"),
      exitCode: strict && !json.ok ? 1 : 0,
    };
  },
});

function describe({ written, findings, remaining }: SecretsRedaction): string[] {
  if (findings.length === 0) return [CLEAN];
  if (!written) {
    const next = "Apply it with `agentpack secrets redact --write`. No copy of the old text is kept.";
    return [...indent(`Would redact ${tally(findings)}`, rows(findings)), next];
  }
  return [
    ...indent(`${remaining.length > 0 ? "Went through" : "Redacted"} ${tally(findings)}`, rows(findings)),
    ...indent("Still there, to be removed by hand", rows(remaining)),
    "Backups and earlier exports outside the pack still hold the old text, so replace those secrets.",
  ];
}

function strippedLines({ written, stripped: { files, snapshots, remaining } }: SecretsRedaction): string[] {
  if (snapshots === 0) return [];
  const what = `${some(files, 5)} out of ${count(written ? snapshots - remaining : snapshots, "snapshot")}`;
  if (!written) return [`Would take ${what}. Add --write to do it.`];
  const left = `${count(remaining, "snapshot")} could not be cleaned. \`agentpack storage gc\` names what is damaged.`;
  return [...(remaining < snapshots ? [`Took ${what}.`] : []), ...(remaining > 0 ? [left] : [])];
}

const redact = command({
  description: "Remove the secrets that `secrets scan` finds from records and snapshots",
  examples: ["secrets redact --write"],
  flags: { write: { description: "Rewrite the files; without it, only preview", type: "switch" } },
  async run(input, { open }) {
    const json = await (await open()).redactSecrets(input);
    const text = [...describe(json), ...strippedLines(json), ...kept(json)].join("\n");
    return { json, text, exitCode: input.write && json.remaining.length + json.stripped.remaining > 0 ? 1 : 0 };
  },
});

export const secrets: Group = {
  description: "Find and remove secrets in the stored records",
  examples: [scan.examples[0], redact.examples[0]],
  commands: { scan, redact },
};
