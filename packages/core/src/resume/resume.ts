import { AgentpackError } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import type { Input } from "../model/inputs/all.ts";
import { PRESETS } from "../model/inputs/resume.ts";
import { agesOf } from "./ageing.ts";
import { type Essential, essentialsOf, fitEssentials } from "./essentials.ts";
import { type Accounts, footer } from "./footer.ts";
import { type PackedSection, packSections, type Section } from "./packer.ts";
import { sectionsOf } from "./sections.ts";
import { type StoryLayout, storyLayout } from "./story/section.ts";
import { lineByLineEstimate } from "./tokens.ts";
import { readWork } from "./work.ts";

/** What an agent needs to go on, within a token budget. */
export interface Resume {
  markdown: string;
  budget: number;
  /** The size of `markdown` by the token counter in use. Never over the budget. */
  estimatedTokens: number;
  /** True if anything was cut, shortened or omitted. */
  truncated: boolean;
  /** How many records of each kind were left out. Kinds that are all there are not listed. */
  omitted: Record<string, number>;
  /** Where the tokens go, in order: `passport`, each kind of record that is there, and `footer`. */
  parts: { name: string; tokens: number }[];
}

/** In a roomy budget, setting this much aside for the footer usually spares a second layout. */
const USUAL_FOOTER = 120;
const ROOMY = 3000;

type Counter = (text: string) => number;

interface Layout {
  essentials: Essential[];
  sections: Section[];
  story: StoryLayout | null;
  budget: number;
  count: Counter;
  root: string | null;
}

/** Lines counted one by one come to a little more than the whole. */
function addingUpTo(total: number, parts: Resume["parts"]): Resume["parts"] {
  const scale = total / (parts.reduce((sum, { tokens }) => sum + tokens, 0) || 1);
  let reached = 0;
  return parts.map(({ name, tokens }) => {
    const before = Math.round(reached * scale);
    reached += tokens;
    return { name, tokens: Math.round(reached * scale) - before };
  });
}

/** Where chats have much to tell, the records are sure of this share of the room. */
const RECORDS_SHARE = 0.35;

const unadorned = (section: Section): Section => ({
  ...section,
  async item(index) {
    const item = await section.item(index);
    return item && { ...item, richer: undefined };
  },
});

async function packAll({ sections, story }: Layout, room: number, cost: Counter): Promise<PackedSection[]> {
  if (!story) return packSections(sections, room, cost);
  const left = (...packed: PackedSection[]) => packed.reduce((sum, { tokens }) => sum - tokens, room);
  // Lists that only round off a resume wait until the chats have had their say.
  const [main, minor] = [sections.filter(({ weight }) => weight > 1), sections.filter(({ weight }) => weight <= 1)];
  const first = await packSections(main.map(unadorned), Math.max(room * RECORDS_SHARE, Math.min(room / 2, 150)), cost);
  const chat = story(left(...first), cost);
  const records = left(chat, ...first) > 20 ? await packSections(main, left(chat), cost) : first;
  return [
    ...records.slice(0, 1),
    chat,
    ...records.slice(1),
    ...(await packSections(minor, left(chat, ...records), cost)),
  ];
}

/** Lays out a resume whose body has `room` tokens. The footer comes on top of that. */
async function layOut(ctx: Context, layout: Layout, room: number) {
  const { essentials, budget, count, root } = layout;
  const cost = (line: string) => count(`${line}\n`);
  const head = fitEssentials(essentials, room, cost);
  const packed = await packAll(layout, room - head.spent, cost);
  const blocks = [
    head.lines,
    ...packed.map(({ section, lines }) => (lines.length > 0 ? [section.heading, ...lines] : [])),
  ];
  // Branch and file names come from the worktree, not from the ledger, so they have not been redacted yet.
  const body = ctx.redact(blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n"));

  const accounts: Accounts = { root, budget, size: budget, cut: head.cut, packed };
  // The passport comes before the details of what was left out.
  const terse =
    count(footer(accounts, false)) > Math.min(budget / 4, head.cut.length > 0 ? budget : budget - head.spent);
  const render = (size: number) => `${body}\n\n${footer({ ...accounts, size }, terse)}\n`.trimStart();
  const markdown = render(count(render(count(render(budget)))));
  const lacking = packed.filter(({ omitted }) => omitted > 0);
  const spent = packed
    .filter(({ tokens }) => tokens > 0)
    .map(({ section, tokens }) => ({ name: section.name, tokens }));
  const closing = { name: "footer", tokens: count(markdown.slice(body.length)) };
  return {
    parts: addingUpTo(count(markdown), [{ name: "passport", tokens: head.spent }, ...spent, closing]),
    vitalCut: head.vitalCut,
    markdown,
    budget,
    estimatedTokens: count(markdown),
    truncated: head.cut.length > 0 || packed.some(({ omitted, shortened }) => omitted + shortened > 0),
    omitted: Object.fromEntries(lacking.map(({ section, omitted }) => [section.name, omitted])),
  };
}

/** The footer's size depends on what is left out, and a counter need not add up by lines. So only the whole is trusted. */
async function fit(ctx: Context, layout: Layout): ReturnType<typeof layOut> {
  const { budget } = layout;
  for (let room = budget >= ROOMY ? budget - USUAL_FOOTER : budget, step = 1; room > -budget; step++) {
    const result = await layOut(ctx, layout, room);
    if (result.estimatedTokens <= budget) return result;
    room -= Math.max(result.estimatedTokens - budget, step);
  }
  throw new AgentpackError("over-limit", `Not even an empty resume fits in ${budget} tokens.`, "Raise the budget.");
}

/** Remembers counts, since a layout asks for each line's several times. */
function remembering(count: Counter): Counter {
  const counts = new Map<string, number>();
  return (text) => {
    const tokens = counts.get(text) ?? count(text);
    counts.set(text, tokens);
    return tokens;
  };
}

/** Making an item may read a file, and each layout asks for the same ones. */
function rememberingItems(section: Section): Section {
  const items: ReturnType<Section["item"]>[] = [];
  return {
    ...section,
    item(index) {
      if (index >= items.length) items.push(section.item(index));
      return items[index] ?? null;
    },
  };
}

/** Reads all that a resume needs, and gives a function that lays it out in a budget. */
export async function resumeOf(ctx: Context, input: Input<"resume">): Promise<(budget: number) => Promise<Resume>> {
  const count = remembering(ctx.countTokens ?? lineByLineEstimate());
  const work = await readWork(ctx, input.chat);
  const { situation, story, changed, uncommitted } = work;
  const removed = new Set(situation.git.changes?.flatMap(({ path, change }) => (change === "removed" ? path : [])));
  const essentials = essentialsOf(situation, await agesOf(ctx, work));
  const sections = (await sectionsOf(ctx, work, input.query)).map(rememberingItems);
  const parts = { essentials, sections, count, story: storyLayout(ctx, story, { changed, uncommitted, removed }) };
  return async (budget) => {
    const rooted = await fit(ctx, { ...parts, budget, root: ctx.workspace.root });
    const bare = rooted.vitalCut ? await fit(ctx, { ...parts, budget, root: null }) : rooted;
    const { vitalCut, ...result } = bare.vitalCut ? rooted : bare;
    return result;
  };
}

export const resume = async (ctx: Context, input: Input<"resume">): Promise<Resume> =>
  (await resumeOf(ctx, input))(input.budget ?? (input.preset ? PRESETS[input.preset] : ctx.config.defaultBudget));
