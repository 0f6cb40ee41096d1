import { plural } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import type { PackedSection } from "./packer.ts";

export interface Accounts {
  /** Null where the passport needs its room. */
  root: string | null;
  budget: number;
  size: number;
  /** The parts of the passport that are not there in full. */
  cut: string[];
  packed: PackedSection[];
}

/** Says where the resume is from, what it cost and what it left out. `terse` is for budgets that the full form would crowd. */
export function footer({ root, budget, size, cut, packed }: Accounts, terse: boolean): string {
  const lacking = packed.filter(({ omitted }) => omitted > 0);
  const shortened = packed.reduce((sum, section) => sum + section.shortened, 0);
  const omitted = lacking.reduce((sum, section) => sum + section.omitted, 0);
  const place = root === null ? "" : `Pack root: ${oneLine(root, terse ? 60 : 400)}. `;
  const lines = [`${place}Budget ${budget}, about ${size} tokens.`];
  if (cut.length > 0) lines.push(`Cut to fit: ${cut.join(", ")}${terse ? "" : " (`agentpack task passport`)"}.`);
  if (terse) return [...lines, ...(omitted > 0 ? [`Omitted: ${omitted}.`] : [])].join(" ");
  const byCommand = new Map<string, string[]>();
  for (const { section, omitted } of lacking) {
    byCommand.set(section.command, [...(byCommand.get(section.command) ?? []), plural(omitted, section.noun)]);
  }
  const counts = [...byCommand].map(([command, kinds]) => `${kinds.join(", ")} (\`agentpack ${command}\`)`);
  if (omitted > 0) lines.push(`Omitted: ${counts.join("; ")}.`);
  if (shortened > 0) lines.push(`Shortened: ${shortened} (\`agentpack show <id>\`).`);
  return lines.join(lines.length > 1 ? "\n" : "") + (lines.length > 1 ? "" : " Nothing omitted.");
}
