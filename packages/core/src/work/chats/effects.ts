import type { EntryDraft } from "../../model/chat-entries.ts";
import type { HappeningOf } from "../../model/happenings.ts";

// What a successor must not do again, or must finish, as a tool's output shows it.

type Effect = Extract<EntryDraft, { type: "effect" }>;

const effect = (kind: Effect["kind"], text: string): Effect => ({ type: "effect", kind, text });
const LINK = /https?:\/\/[^\s"'\\)<>]+\/(?:pull|issues?|merge_requests|releases\/tag)\/[^\s"'\\)<>]+/;
const QUOTED = /<<-?\s*['"]?(\w+)['"]?[\s\S]*?\n\s*\1\b|'[^']*'|"(?:[^"\\]|\\[\s\S])*"/g;
const GIT = String.raw`\bgit\b(?: +-[cC] +\S+)* +`;
const runs = (command: string, verbs: string): boolean => new RegExp(`${GIT}(?:${verbs})\\b`).test(command);

export function effectsOfCommand({ command: line, output: whole, exitCode }: HappeningOf<"after-command">): Effect[] {
  // A search for "npm publish" publishes nothing.
  const command = line.slice(0, 20_000).replace(QUOTED, "''");
  if (!/\b(?:git|gh|glab|publish)\b/.test(command) || /--help\b/.test(command)) return [];
  const output = whole.length > 40_000 ? `${whole.slice(0, 20_000)}\n${whole.slice(-20_000)}` : whole;
  const effects: Effect[] = [];
  if (runs(command, "commit|cherry-pick|revert|rebase|merge")) {
    for (const [, id, subject] of output.matchAll(/^\[[^\]\n]* ([\da-f]{7,})\] (.+)/gm))
      effects.push(effect("commit", `commit ${id} ${subject}`));
  }
  const conflicts = [...output.matchAll(/^CONFLICT \(.*?\): (?:Merge conflict in )?(\S+)/gm)].map(([, path]) => path);
  if (conflicts.length > 0 && runs(command, "merge|rebase|pull|cherry-pick|stash"))
    effects.push(effect("unfinished", `git stopped in conflict: ${conflicts.slice(0, 5).join(", ")}`));
  const [, pushed] = /^ [ +*] (?:\[new (?:branch|tag)\]|[\da-f]+\.\.\.?[\da-f]+) +\S+ -> (\S+)/m.exec(output) ?? [];
  if (pushed && runs(command, "push")) effects.push(effect("outside", `pushed ${pushed}`));
  const [, branch] = /^Switched to a new branch '(.+)'/m.exec(output) ?? [];
  if (branch && runs(command, "checkout|switch")) effects.push(effect("outside", `made branch ${branch}`));
  if (/^Saved working directory/m.test(output) && runs(command, "stash") && !runs(command, "stash +(?:pop|apply)"))
    effects.push(effect("unfinished", "changes were put in `git stash`"));
  const [action] =
    /\b(?:gh|glab) +(?:pr|mr|issue|release) +(?:create|merge|close|comment)\b(?: +\d+)?/.exec(command) ?? [];
  const [link] = LINK.exec(output) ?? [];
  if (action && (link || exitCode === 0)) effects.push(effect("outside", `${action} ${link ?? ""}`.trim()));
  if (/\b(?:npm|pnpm|yarn|cargo) +publish\b(?!.*--dry-run)/.test(command) && exitCode === 0)
    effects.push(effect("outside", "published a package"));
  return effects;
}

const MAKES = /^mcp.*(?<![a-z])(?:create|save|send|post|publish|merge|deploy)(?![a-z])/;

export function effectsOfTool({ name, about = "", output }: HappeningOf<"tool">): Effect[] {
  if (output === undefined || !MAKES.test(name)) return [];
  const start = output.slice(0, 4000);
  const [made = ""] = LINK.exec(start) ?? /\b[A-Z]{2,8}-\d+\b/.exec(start) ?? [];
  return [effect("outside", [name.replace(/^mcp_+/, ""), about, made].filter(Boolean).join(" "))];
}

/** Git's own line on why it did not do what it was told. A pipe hides its exit code. */
export function gitRefusal({ command, output }: HappeningOf<"after-command">): string | undefined {
  if (!runs(command, "merge|rebase|pull|push|commit|checkout|switch|cherry-pick")) return undefined;
  return /^(?:error|fatal): .{1,200}|^Aborting$|^Merge with strategy \S+ failed/m.exec(output.slice(-4000))?.[0];
}
