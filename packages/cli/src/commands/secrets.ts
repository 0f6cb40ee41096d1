import { oneLine, type SecretFinding, type SecretScan, type SecretsRedaction } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { columns, count, indent, some } from "../format/layout.ts";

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
  const advice = [
    "Snapshots hold exact bytes and are never rewritten. List such files under checkpoint.exclude in config.json to",
    "keep them out of new ones. To drop all snapshots, delete shadow.git/objects and shadow.git/refs/snapshots in the",
    "pack. The records stay, but the files of earlier checkpoints can then be neither restored nor compared.",
  ];
  return [
    ...indent("Snapshots that hold secret-looking files", capped(lines)),
    ...(holding.length > 0 ? advice : []),
    ...(partial > 0 ? [`In ${count(partial, "snapshot")}, some files were too large, too many or unreadable.`] : []),
  ];
}

const kept = ({ tasks, snapshots }: SecretScan): string[] => [
  ...indent(
    "A secret in a task's title may also be in its id and folder name, which are kept",
    tasks.map((id) => oneLine(id)),
  ),
  ...snapshotLines(snapshots),
];

const CLEAN = "The records hold nothing that today's rules would redact.";

const scan = command({
  description: "Find secrets in what is stored, without printing them",
  examples: ["secrets scan"],
  flags: { strict: { description: "Exit 1 if the records hold a secret", type: "switch" } },
  async run({ strict }, { open }) {
    const json = await (await open()).scanSecrets();
    const found = [
      ...indent(tally(json.findings), rows(json.findings)),
      "Remove them with `agentpack secrets redact --write`.",
    ];
    return {
      json,
      text: [...(json.ok ? [CLEAN] : found), ...kept(json)].join("\n"),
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

const redact = command({
  description: "Remove from the records what `secrets scan` finds",
  examples: ["secrets redact --write"],
  flags: { write: { description: "Rewrite the files; without it, only preview", type: "switch" } },
  async run(input, { open }) {
    const json = await (await open()).redactSecrets(input);
    return { json, text: [...describe(json), ...kept(json)].join("\n"), exitCode: input.write && !json.ok ? 1 : 0 };
  },
});

export const secrets: Group = {
  description: "Find and remove secrets that older records hold",
  examples: [scan.examples[0], redact.examples[0]],
  commands: { scan, redact },
};
