import { AgentpackError, type Finding } from "../../base/error.ts";
import { oneLine, plainText } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory } from "../../ledger/history.ts";
import { derivedId } from "../../ledger/ids.ts";
import { write } from "../../ledger/write.ts";
import type { Draft } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Passport } from "../../model/passport.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { taskId } from "../../model/task-id.ts";
import { type Baseline, baselineOf } from "../../work/lifecycle/binding.ts";
import { currentTask, loadTask, refuseClosed } from "../../work/tasks/select.ts";
import { keepObjective, newLists, newPlan, passportChange } from "./brief.ts";
import { addNote, type Handoff } from "./handoff.ts";
import { amongTexts } from "./known.ts";
import { readHandoff } from "./read.ts";
import { newRecords } from "./records.ts";
import { findTarget, titleOf } from "./target.ts";

/** What importing a Markdown note added, or would add. */
export interface ImportedMarkdown {
  /** Where it landed. Null only for this pack's own export of work outside any task. */
  task: Pick<Passport, "id" | "title" | "status"> | null;
  outcome: "create" | "update" | "unchanged";
  /** How many were new. */
  added: Record<
    "constraints" | "writeScope" | "nextActions" | "planSteps" | "decisions" | "deadEnds" | "checks" | "notes",
    number
  >;
  findings: Finding[];
}

const PARTIAL: Finding = {
  code: "partial-export",
  message: "This export left out or shortened some of its task.",
  hint: "For the rest, import one made with: agentpack export --to markdown --budget 200000",
};

const parkedBeside = (current: string): Finding => ({
  code: "imported-parked",
  message: `The document is not about the current task, ${current}, so it became a parked task of its own.`,
  hint: `To add a document to the current task, import it with --task ${current}.`,
});

interface ImportPlan extends Omit<ImportedMarkdown, "task"> {
  ledger: LedgerId;
  drafts: Draft[];
}

async function planImport(ctx: Context, handoff: Handoff, mark: string, baseline: Baseline): Promise<ImportPlan> {
  const { exported, risk } = handoff;
  // An export names the worktree by its folder, and a resume by its path.
  const { root } = ctx.workspace;
  const sameRoot = exported?.root === root || exported?.root === root.split(/[\\/]/).at(-1);
  const outsideTasks = sameRoot && exported?.taskless && ctx.task === undefined;
  const task = outsideTasks ? null : await findTarget(ctx, handoff, mark, sameRoot);
  const title = titleOf(handoff) || "Imported handoff";
  const create = !task && !outsideTasks;
  const ledger = create ? taskId(ctx.now(), title, mark) : (task?.passport.id ?? null);
  const { events } = await readHistory(ctx, ledger);
  const lists = newLists(handoff, events);
  const objective = create ? (handoff.objective ?? title) : task?.passport.objective;
  const drafts: Draft[] = [];
  const findings: Finding[] = [];

  if (create) {
    const { branch, head: baseHead } = baseline;
    drafts.push({ type: "task-created", title, objective: objective ?? title, ...lists, risk, branch, baseHead });
    const current = await currentTask(ctx);
    if (current) findings.push(parkedBeside(current.passport.id));
    else drafts.push({ type: "task-held", worktree: ctx.store.worktree, ...baseline });
  } else {
    // An automatic task's name is not stored text, and differs from export to export.
    const { title: _, ...untitled } = handoff;
    findings.push(...keepObjective(sameRoot && exported?.automatic ? untitled : handoff, events, task?.passport));
    const noted = amongTexts(events.map(({ text }) => (typeof text === "string" ? text : null)));
    if (task) drafts.push(...passportChange(handoff, task.passport, lists, (done) => !noted(`Done: ${done}`)));
    else for (const item of Object.values(lists).flatMap((list) => list.splice(0))) addNote(handoff, item);
  }
  const plan = await newPlan(handoff, events, objective);
  const ours = !create && (sameRoot || exported?.task === ledger);
  const said = handoff.records.filter(({ generated }) => !(ours && generated));
  const records = newRecords(said, events, (await readHistory(ctx, null)).events);
  const all = [...drafts, ...plan, ...records];
  if (task && all.length > 0) refuseClosed(task);
  if (exported?.partial && !ours) findings.push(PARTIAL);

  const count = (wanted: string) => records.filter(({ type }) => type === wanted).length;
  const added = {
    constraints: lists.constraints.length,
    writeScope: lists.writeScope.length,
    nextActions: lists.nextActions.length,
    planSteps: plan.length > 0 ? handoff.steps.length : 0,
    decisions: count("decision"),
    deadEnds: count("dead-end"),
    checks: count("evidence"),
    notes: count("note"),
  };
  return { ledger, drafts: all, outcome: create ? "create" : all.length > 0 ? "update" : "unchanged", added, findings };
}

export async function importMarkdown(ctx: Context, input: Input<"importMarkdown">): Promise<ImportedMarkdown> {
  const hint = "Name a text file of handoff notes: agentpack import --from markdown HANDOFF.md";
  if (input.markdown.includes("\0")) throw new AgentpackError("invalid-input", "The document is not text.", hint);
  // Redacted whole and first: a secret may span what becomes two records, and the pack's own text is redacted.
  const markdown = ctx
    .redact(
      plainText(input.markdown)
        .replaceAll("\u00A0", " ")
        .replace(/^\uFEFF/, ""),
    )
    .replace(/^\s*\n/, "");
  if (!/[\p{L}\p{N}]/u.test(markdown)) throw new AgentpackError("invalid-input", "The document is empty.", hint);
  const handoff = readHandoff(markdown);
  const mark = (await derivedId("markdown", handoff.exported?.task ?? oneLine(markdown))).slice(0, 8);
  const baseline = await baselineOf(ctx);

  let planned: ImportPlan | undefined;
  // Planned under the lock, so that two imports of one document cannot both find it new.
  await write(ctx, { name: "import-markdown", ledger: null, key: undefined }, async (writer) => {
    planned = await planImport(ctx, handoff, mark, baseline);
    for (const draft of planned.drafts) {
      await writer.add(planned.ledger, draft);
      if (draft.type === "task-held") writer.point(ctx.store.worktree, planned.ledger);
    }
    return null;
  });
  const { ledger, outcome, added, findings } = planned as ImportPlan;
  const passport = ledger === null ? null : (await loadTask(ctx, ledger)).passport;
  return {
    task: passport && { id: passport.id, title: passport.title, status: passport.status },
    outcome,
    added,
    findings,
  };
}
