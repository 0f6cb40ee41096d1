import type { Happening } from "@agentpack/core";
import { approved, requested, worded } from "../happenings/build.ts";
import { between, textOf } from "../happenings/fields.ts";

const PLAN = "Implement the following plan:";
const AFTER_PLAN = "If you need specific details from before exiting plan mode";

/** A prompt. A user who approves a plan and clears the context gets a new chat whose prompt is that plan. */
export function prompted(content: unknown): (Happening | undefined)[] {
  const whole = textOf(content);
  const plan = whole.startsWith(PLAN) ? between(whole, PLAN, AFTER_PLAN) : undefined;
  if (!plan) return [requested(content)];
  const feedback = whole.slice(whole.lastIndexOf(AFTER_PLAN)).split("User feedback on this plan:")[1] ?? "";
  return [requested(`Implement the plan.${feedback}`), approved(undefined, plan)];
}

const AFTER_SUMMARY =
  /^(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from where|Recent messages are preserved)/m;

/** A compaction's summary, without the model's notes before it and the client's instructions around it. */
export function summarised(content: unknown): Happening | undefined {
  const whole = textOf(content).replace(/^This session is being continued[^\n]*/, "");
  const heading = /^Summary:$/m.exec(whole);
  const summary = between(whole, "<summary>", "</summary>") ?? whole.slice(heading ? heading.index + 8 : 0);
  const [own = ""] = summary.replace(/^\s*<system-reminder>[\s\S]*?<\/system-reminder>/, "").split(AFTER_SUMMARY, 1);
  return worded("summary", own.replace(/\n{3,}/g, "\n\n"));
}
