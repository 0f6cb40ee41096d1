import { isTestFile, mayBeInput } from "@agentpack/checks";
import { readCommand } from "@agentpack/checks/lines";
import { redactFields } from "../../base/redaction/fields.ts";
import { baseName } from "../../base/text/path.ts";
import type { Context } from "../../ledger/context.ts";
import type { Payload } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";

import { isWithin } from "../../model/scope.ts";
import type { Assessment } from "../evidence/assess.ts";
import { filesBlamed } from "./bought.ts";
import { compareWithEarlier } from "./compare.ts";
import { coverageOf } from "./coverage.ts";
import type { Observation } from "./observe.ts";

type Draft = Payload<"evidence">;

/** A line that was seen live, with the worktree on both sides of it where that could be looked at. */
export interface Watched {
  command: string;
  output: string;
  before: Observation | null;
  after: Observation | null;
}

const MAX_NAMED = 20;
const WRITTEN_TO = /(?:>|\btee(?: +-\w+)* )\s*["']?([^\s"';&|<>()]+)/g;

/** Binds a line to the content after it. Its own output, and the edits that it made first, do not count against it. */
async function binding({ command, before, after }: Watched, editsFirst: "any" | "named" | null): Promise<Draft> {
  if (!before || !after) return {};
  const [fingerprintBefore, fingerprint] = [before.scan.fingerprint, after.scan.fingerprint];
  const changes = fingerprintBefore === fingerprint ? [] : await after.scan.changedSince(fingerprintBefore);
  if (!changes) return {};
  const logs = [...command.matchAll(WRITTEN_TO)].map(([, target = ""]) => baseName(target));
  const seenByChecks = (path: string) => editsFirst === "any" || (editsFirst && command.includes(baseName(path)));
  const isOwnLog = (path: string) => logs.includes(baseName(path)) && !isTestFile(path) && !mayBeInput(path);
  const during = changes.filter(({ path }) => !seenByChecks(path));
  const output = during.filter(({ path, change }) => isOwnLog(path) || (change === "added" && !mayBeInput(path)));
  const changed = during.filter((change) => !output.includes(change)).map(({ path }) => path);
  const added = output.filter(({ change }) => change === "added").map(({ path }) => path);
  return {
    fingerprintBefore,
    fingerprint,
    checkpoint: after.checkpoint,
    changedDuring: changed.length > 0 ? changed : undefined,
    addedDuring: added.length > 0 ? added.slice(0, MAX_NAMED) : undefined,
  };
}

/** Whether a folder lies in a worktree that is nested in this one. */
async function inNestedWorktree(ctx: Context, dir: string): Promise<boolean> {
  if (dir === ".") return false;
  const root = `${ctx.workspace.root.replaceAll("\\", "/")}/`;
  const paths = (await ctx.store.worktrees()).flatMap(({ path }) => path?.replaceAll("\\", "/") ?? []);
  return paths.some((path) => path.startsWith(root) && isWithin(root + dir, path));
}

/** Adds to each check of a line what it ran on, what it covered, and what it bought. */
export async function settle(ctx: Context, ledger: LedgerId, assessed: Assessment, watched: Watched): Promise<Draft[]> {
  const { dir, root } = ctx.workspace;
  const { editsFirst } = readCommand(watched.command, { dir, root, families: ctx.config.evidence.families });
  const bound = await binding(watched, editsFirst);
  const formatter = (bound.changedDuring && assessed.formatter) || undefined;
  const scan = watched.after?.scan;
  const drafts: Draft[] = [];
  for (const check of assessed.checks) {
    if ((!assessed.bindable && !editsFirst) || (await inNestedWorktree(ctx, check.dir ?? "."))) {
      drafts.push({ ...check, aside: true });
      continue;
    }
    const files = check.family === "other" ? [] : (scan?.files().map(({ path }) => path) ?? []);
    const draft = { ...check, ...bound, formatter, covers: await coverageOf(ctx, check, files, assessed.tools) };
    const blamed = check.family === "test" && check.outcome === "failed" ? filesBlamed(watched.output) : [];
    if (blamed.length > 0) draft.blamed = blamed;
    const comparable = scan && bound.fingerprint && check.family === "test" && check.outcome !== "unknown";
    const stored = redactFields(draft, ctx.redact);
    drafts.push({ ...draft, ...(comparable && (await compareWithEarlier(ctx, ledger, stored, scan))) });
  }
  return drafts;
}
