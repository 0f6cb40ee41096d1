import { oneLine } from "../base/text/safe.ts";
import { readOutline } from "../ledger/outline.ts";
import { isEvent } from "../model/events/all.ts";
import { rulesIn } from "../resume/story/excerpt.ts";
import { readStory } from "../resume/story/read.ts";
import { estimateTokens } from "../resume/tokens.ts";
import type { Advice } from "./advice.ts";
import type { Chat } from "./chat.ts";

const BUDGET = 600;

/** A subagent has its own job, and has seen nothing of the chat. It needs the rules, and what has already failed. */
export async function briefSubagent({ ctx, task, ledger, summary }: Chat): Promise<Advice> {
  const own = ledger ? task : null;
  const { entries } = await readStory(ctx, own, summary.id);
  const rules = entries.flatMap((entry) => (entry.type === "request" ? rulesIn(entry.text) : [])).reverse();
  const deadEnds: string[] = [];
  for (const id of new Set([ledger, null])) {
    for (const event of (await readOutline(ctx, id)).events.toReversed()) {
      if (!isEvent(event, "dead-end")) continue;
      deadEnds.push(
        `- Dead end: ${oneLine(event.text, 200)}${event.reason ? ` — why: ${oneLine(event.reason, 160)}` : ""}`,
      );
    }
  }
  const said = [...new Set(rules)].map((rule) => `- The user said: ${oneLine(rule, 300)}`);
  const { constraints = [], writeScope = [] } = own?.passport ?? {};
  const wanted = [
    ...constraints.map((text) => `- Constraint: ${oneLine(text, 600)}`),
    ...(writeScope.length > 0
      ? [`- Write scope (never edit a path marked !): ${oneLine(writeScope.join(", "), 400)}`]
      : []),
    ...said.slice(0, 5),
    ...deadEnds.slice(0, 5),
    ...said.slice(5),
    ...deadEnds.slice(5),
  ];
  let left = BUDGET;
  const told = wanted.filter((line) => {
    left -= estimateTokens(line);
    return left >= 0;
  });
  if (told.length === 0) return {};
  const rest = wanted.length > told.length ? [`${wanted.length - told.length} more: \`agentpack resume\`.`] : [];
  return {
    context: ctx.redact(
      ["Agentpack: rules and dead ends of the work that you help with.", ...told, ...rest].join("\n"),
    ),
  };
}
