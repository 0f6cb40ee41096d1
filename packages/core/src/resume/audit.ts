import type { Finding } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import { isEvent } from "../model/events/all.ts";
import { mayEdit, ROLES } from "../model/passport.ts";
import { readOnlyRole } from "../work/findings/edits.ts";
import { mergeConflict } from "../work/findings/merge.ts";
import { passportFindings } from "../work/findings/passport.ts";
import { lastClosedHere } from "../work/tasks/all-tasks.ts";
import { readSituation, type Situation } from "./situation.ts";

/** Files that changed since a role that may not edit took the floor, with no builder at work to account for them. */
async function editsByReaders(ctx: Context, { passport, events, scan }: Situation): Promise<Finding[]> {
  const findings: Finding[] = [];
  const lanes = events.filter((event) => isEvent(event, "task-role"));
  for (const role of ROLES) {
    if (mayEdit(role) || passport?.roles[role]?.status !== "active" || passport.roles.builder?.status === "active")
      continue;
    const began = lanes.findLast(({ lane, status }) => lane === role && status === "active");
    if (!began?.fingerprint || began.worktree !== ctx.store.worktree) continue;
    if (events.some(({ seq, role, lane }) => seq > began.seq && (role === "builder" || lane === "builder"))) continue;
    const changes = await (await (scan ?? ctx.workspace.files.scan())).changedSince(began.fingerprint);
    if (changes?.length)
      findings.push(
        readOnlyRole(
          role,
          changes.map(({ path }) => path),
        ),
      );
  }
  return findings;
}

function lastClosed(ctx: Context, { passport, tasks }: Situation): Finding[] {
  const last = passport ? undefined : lastClosedHere(ctx, tasks);
  return last ? [...mergeConflict(last), ...passportFindings(last.passport)] : [];
}

export async function audit(ctx: Context): Promise<{ ok: boolean; findings: Finding[] }> {
  const situation = await readSituation(ctx, true);
  const findings = [...situation.findings, ...(await editsByReaders(ctx, situation)), ...lastClosed(ctx, situation)];
  return { ok: findings.length === 0, findings };
}
