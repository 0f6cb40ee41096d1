import { listSome, plural } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import type { Context } from "../ledger/context.ts";
import { queryTerms } from "../work/search/terms.ts";
import type { Written } from "./items.ts";
import { sentencesOf } from "./story/excerpt.ts";
import type { WorkAtHand } from "./work.ts";

// What has happened since something was written, so that it is not read as if it were new.

export interface Ages {
  nextActions: string;
  /** For a constraint, what the user said about it later. */
  constraints: Map<string, string>;
  /** Whether any chat has something to tell. */
  told: boolean;
}

const editsSince = ({ story }: WorkAtHand, ts: string): number =>
  story.entries.filter((entry) => entry.type === "edit" && entry.ts > ts).length;

async function goneOf(ctx: Context, paths: string[]): Promise<string[]> {
  const gone: string[] = [];
  for (const path of paths.slice(0, 10).filter((path) => !/[*?[{]/.test(path))) {
    if ((await ctx.workspace.files.read(path).catch(() => true)) === null) gone.push(path);
  }
  return gone;
}

/** Empty where nothing has happened since. */
export async function ageOfRecord(
  ctx: Context,
  work: WorkAtHand,
  { ts, files = [], type, added }: Written,
): Promise<string> {
  // An attempt's new files went when it was undone.
  const gone = type === "dead-end" && added ? [] : await goneOf(ctx, files);
  if (gone.length > 0)
    return `${files.length === 1 ? "its file" : listSome(gone, 2)} ${gone.length > 1 ? "are" : "is"} missing`;
  const edits = type === "dead-end" ? 0 : editsSince(work, ts);
  return edits > 0 ? `written ${plural(edits, "edit")} ago` : "";
}

async function ageOfPlan(ctx: Context, work: WorkAtHand): Promise<string> {
  const { task, events, git, passport, state } = work.situation;
  if ((passport ?? state).nextActions.length === 0) return "";
  const last = events.findLast((event) => Array.isArray(event.nextActions));
  const planned = task ? task.planned : last && { ts: last.ts, head: typeof last.head === "string" ? last.head : null };
  if (!planned) return "";
  const since =
    planned.head && planned.head !== git.head ? await ctx.workspace.repository.commitsSince(planned.head) : null;
  const [edits, commits] = [editsSince(work, planned.ts), since?.count ?? 0];
  const counts = [edits > 0 && plural(edits, "edit"), commits > 0 && plural(commits, "commit")].filter(Boolean);
  const latest = since?.commits[0] ? `; latest commit: ${oneLine(since.commits[0].subject, 60)}` : "";
  return counts.length > 0 ? `written ${counts.join(" and ")} ago${latest}` : "";
}

/** The user's later words outrank a constraint. Those that share its subject are put beside it. */
function laterWords({ situation: { passport, task }, story }: WorkAtHand): Ages["constraints"] {
  const words = new Map<string, string>();
  const requests = story.entries.filter((entry) => entry.type === "request").slice(-100);
  for (const constraint of requests.length > 0 ? (passport?.constraints ?? []) : []) {
    const since = task?.constrained?.[passport?.constraints.indexOf(constraint) ?? 0] ?? passport?.updatedAt ?? "";
    const terms = queryTerms(constraint);
    const isAbout = (sentence: string) =>
      queryTerms(sentence).filter((term) => terms.includes(term)).length >=
      Math.min(terms.length, Math.max(2, terms.length / 3));
    const later = requests.filter(({ ts }) => ts > since).flatMap(({ text }) => sentencesOf(text.slice(0, 4000)));
    const said = terms.length > 0 ? later.findLast(isAbout) : undefined;
    if (said && !said.includes(constraint))
      words.set(constraint, ` (the user said later, which counts more: "${oneLine(said, 240)}")`);
  }
  return words;
}

export async function agesOf(ctx: Context, work: WorkAtHand): Promise<Ages> {
  return {
    nextActions: await ageOfPlan(ctx, work),
    constraints: laterWords(work),
    told: work.story.entries.length > 0,
  };
}
