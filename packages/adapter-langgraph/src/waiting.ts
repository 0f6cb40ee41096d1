import { oneLine, type Pack } from "@agentpack/core";
import type { Interrupt } from "@langchain/langgraph";
import { inTurn } from "./in-turn.ts";
import type { Visit } from "./visit.ts";

// The blocked reason has a line for each node that waits. It is all that another process needs to unblock the task.
const LINE = /^LangGraph waits at (".*?"): .* \(interrupt (\S*), step (\S+), branch (\S*), thread (\S*)\)$/;

/** Keeps the reason of a wide fan-out under the limit on text. */
const MAX_LINES = 40;

const label = (visit: Visit): string => JSON.stringify(oneLine(visit.node, 80));

const threadOf = ({ thread }: Visit): string => encodeURIComponent(oneLine(thread, 200));

function belongsTo(line: string, visit: Visit): boolean {
  const [, node, , step, branch, thread] = LINE.exec(line) ?? [];
  if (node !== label(visit) || thread !== threadOf(visit)) return false;
  // Coming to the node afresh replaces a question that was never answered. Subgraphs run side by side, so not there.
  return step === visit.step ? branch === (visit.branch || "-") : !visit.inSubgraph;
}

/** Replaces the lines. The task is blocked while it has any; a block for another reason is left alone. */
function rewrite(pack: Pack, task: string, edit: (lines: string[]) => string[]): Promise<void> {
  return inTurn(task, async () => {
    const { status, blockedReason = "" } = (await pack.passport()).passport;
    if (status !== "active" && status !== "verifying" && status !== "blocked") return;
    const before = status === "blocked" ? blockedReason.split("\n") : [];
    if (!before.every((line) => LINE.test(line))) return;
    const after = edit(before).slice(-MAX_LINES);
    if (after.length === before.length && after.every((line) => before.includes(line))) return;
    if (before.length > 0) await pack.unblockTask();
    if (after.length > 0) await pack.blockTask({ reason: after.join("\n") });
  });
}

function questionOf(value: unknown): string {
  try {
    return oneLine(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), 300) || "an answer";
  } catch {
    // A checkpointer's serialiser may take values that JSON does not.
    return "an answer";
  }
}

export function waitingLines(visit: Visit, interrupts: Interrupt[]): string[] {
  return interrupts.map(({ id = "-", value }) => {
    const place = `interrupt ${id}, step ${visit.step}, branch ${visit.branch || "-"}, thread ${threadOf(visit)}`;
    return `LangGraph waits at ${label(visit)}: ${questionOf(value)} (${place})`;
  });
}

/** Makes these the visit's lines. With none, it no longer holds the task up. */
export const setWaiting = (pack: Pack, task: string, visit: Visit, own: string[]): Promise<void> =>
  rewrite(pack, task, (lines) => [...lines.filter((line) => !belongsTo(line, visit)), ...own]);

/**
 * Takes the visit's lines away as it starts again, and returns them. Answering one interrupt by id also reruns the
 * nodes that got no answer, and theirs stay.
 */
export async function stopWaiting(pack: Pack, task: string, visit: Visit, answers?: object): Promise<string[]> {
  let own: string[] = [];
  await rewrite(pack, task, (lines) => {
    own = lines.filter((line) => belongsTo(line, visit));
    return lines.filter((line) => !own.includes(line) || (answers && !((LINE.exec(line)?.[2] ?? "") in answers)));
  });
  return own;
}
