import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { GitHead } from "../../model/ports/workspace.ts";
import { isInProgress } from "../../model/transitions.ts";
import { resume } from "../../resume/resume.ts";
import { isHere, readChats } from "../../work/chats/ledger/read.ts";
import { writeChat } from "../../work/chats/ledger/write.ts";
import { latestWork } from "../../work/lifecycle/latest.ts";
import { parkTask } from "../../work/lifecycle/lifecycle.ts";
import { switchTask } from "../../work/lifecycle/switch.ts";
import { syncRemote } from "../../work/sync/setting.ts";
import { describeWork, type WaitingWork } from "../../work/sync/state.ts";
import { currentTask, findTask, isOpen, loadTask, selectTask } from "../../work/tasks/select.ts";
import { withTitles } from "../../work/tasks/title.ts";
import { isAway, whereabouts } from "../../work/tasks/whereabouts.ts";
import { needsWriting, place, planPlacing } from "./place.ts";
import { type Offer, offers, type Session, saveSession, withFetched } from "./receive.ts";
import { addSeen, hash } from "./shelf.ts";

/** What `continue` did, or would do. */
export interface Continued {
  /** `ready`: the files are right and the work is taken up. `preview` and `conflict` changed no file or branch. */
  outcome: "ready" | "preview" | "conflict";
  /** The work that comes from another machine. Null for work that was here. */
  work: (WaitingWork & { title: string }) | null;
  /** How HEAD moves, if it does. */
  move: { from: GitHead; to: GitHead } | null;
  /** The uncommitted files that are written, and the user's own that stay or are in the way. */
  files: string[];
  kept: string[];
  conflicts: string[];
  safetyCheckpoint: string | null;
  /** Only when it is ready. */
  handoff: string | null;
}

const HERE: Continued = {
  ...{ outcome: "ready", work: null, move: null },
  ...{ files: [], kept: [], conflicts: [], safetyCheckpoint: null, handoff: null },
};

const titleOf = async (ctx: Context, id: string): Promise<string> =>
  ctx.redact((await withTitles(ctx, [await loadTask(ctx, id)]))[0]?.passport.title ?? id);

const chatsHere = async (ctx: Context) => (await readChats(ctx)).filter((chat) => isHere(ctx, chat));

async function hasUnfinished(ctx: Context): Promise<boolean> {
  const current = await currentTask(ctx);
  if (current) return !isAway(await whereabouts(ctx, current));
  const work = await latestWork(ctx, await chatsHere(ctx));
  return Boolean(work?.unfinished && work.recent);
}

/** The named task's work, this branch's, or the only one that waits. Nothing, where the work to go on with is here. */
async function choose(ctx: Context, session: Session, typed: string | undefined): Promise<Offer | undefined> {
  const all = offers(session);
  const { branch } = await ctx.workspace.repository.head();
  if (typed !== undefined) {
    const { id } = (await findTask(ctx, typed)).passport;
    const carries = ({ shelf, branch }: Offer) => shelf.tasks.some((task) => task.id === id && task.branch === branch);
    const found = all.find(({ task }) => task === id) ?? all.find(carries);
    return found && { ...found, task: id };
  }
  const ofBranch = all.filter((work) => work.branch === branch && !work.withheld);
  const fitting = ofBranch.length > 0 ? ofBranch : (await hasUnfinished(ctx)) ? [] : all;
  if (new Set(fitting.map(({ task }) => task)).size <= 1) return fitting[0];
  const choices: string[] = [];
  for (const work of fitting.slice(0, 20))
    choices.push(`--task ${work.task} ("${oneLine(await titleOf(ctx, work.task), 60)}" on ${describeWork(ctx, work)})`);
  const message = `${fitting.length} pieces of work wait. Nothing was changed.`;
  throw new AgentpackError("ambiguous-task", message, `Choose one: ${choices.join(", or ")}.`);
}

/** Makes a task the one that this worktree's next chat hears of. */
async function takeUp(ctx: Context, id: string): Promise<void> {
  const [task, current] = [await loadTask(ctx, id), await currentTask(ctx)];
  const { branch, head } = await ctx.workspace.repository.head();
  const isHeld = task.held && task.holder === ctx.store.worktree && task.passport.branch === branch;
  if (!isOpen(task) || (isHeld && current?.passport.id === id)) return;
  if (!task.passport.automatic) return void (await switchTask(ctx, { id }));
  if (current && isInProgress(current.passport.status)) await parkTask({ ...ctx, task: current.passport.id }, {});
  if (!isHeld)
    await write(ctx, { name: "continue", ledger: id, key: undefined }, (writer) =>
      writer.add(id, { type: "task-held", branch, head, fingerprint: null }, writer.id),
    );
  // An automatic task is found through a chat of this worktree, so one without words stands for those elsewhere.
  const client = (await readChats(ctx)).findLast(({ tasks, tells }) => tells && id in tasks)?.client;
  await writeChat({ ...ctx, client }, `continued-${hash(id, ctx.store.worktree)}`, ({ summary, add }) => {
    if (!summary.on.includes(id)) add({ type: "joined", task: id });
    summary.importedAt = ctx.now().toISOString();
  });
}

async function bring(ctx: Context, session: Session, offer: Offer, writes: boolean): Promise<Continued> {
  const { task, branch, head, at, commits, files, content } = offer;
  const work = { task, branch, head, at, commits, files, title: await titleOf(ctx, task) };
  if (offer.withheld) {
    const message =
      "The other machine sent this work's records, but not its files: they hold a secret, or are too large.";
    throw new AgentpackError("changes-conflict", message, "Run `agentpack sync` there to see which, and fix that.");
  }
  const { trails } = session.state;
  const ours = trails[hash(branch)];
  const plan = await planPlacing(ctx, session.shelves, offer, ours?.seen ?? []);
  const { from, to, kept, conflicts } = plan;
  const written = [...new Set([...plan.changes.files, ...plan.outdated].map(({ path }) => path))].sort();
  const result = { ...HERE, work, move: to && { from, to }, files: written, kept, conflicts };
  if (conflicts.length > 0) return { ...result, outcome: "conflict" };
  if (needsWriting(plan) && !writes) return { ...result, outcome: "preview" };

  const safetyCheckpoint = needsWriting(plan) ? await place(ctx, task, plan) : null;
  await takeUp(ctx, task);
  const clock = { ...ours?.clock };
  for (const [site, count] of Object.entries(offer.clock)) clock[site] = Math.max(count, clock[site] ?? 0);
  for (const name of [branch, (to ?? from).branch])
    trails[hash(name)] = { task, branch: name, content, clock, seen: addSeen(ours?.seen ?? [], offer.seen) };
  await saveSession(ctx, session);
  return { ...result, safetyCheckpoint };
}

export async function continueWork(caller: Context, input: Input<"continueWork">): Promise<Continued> {
  const ctx = { ...caller, task: undefined };
  const remote = input.from ?? (await syncRemote(ctx.store)) ?? (await ctx.workspace.sync?.usualRemote());
  let [result, fetched] = [HERE, false];
  try {
    if (remote)
      result = await withFetched(ctx, remote, false, async (session) => {
        fetched = true;
        const offer = await choose(ctx, session, caller.task);
        return offer ? bring(ctx, session, offer, Boolean(input.write)) : HERE;
      });
  } catch (error) {
    // Being offline must not keep anyone from the work that is here.
    if (fetched || input.from || !(error instanceof AgentpackError)) throw error;
    ctx.warn({
      code: error.code,
      message: `Work from other machines was not fetched. ${error.message}`,
      hint: error.hint,
    });
  }
  if (result.outcome !== "ready") return result;

  const task = result.work?.task ?? (caller.task && (await findTask(ctx, caller.task)).passport.id);
  if (task && !result.work) await takeUp(ctx, task);
  if (!task && !(await selectTask(ctx)) && !(await latestWork(ctx, await chatsHere(ctx)))) {
    const hint = "Send it from the other machine with `agentpack sync <remote>`, or name that remote with --from.";
    throw new AgentpackError("no-task", "There is no work to go on with, here or on the remote.", hint);
  }
  return { ...result, handoff: (await resume({ ...ctx, task }, {})).markdown };
}
