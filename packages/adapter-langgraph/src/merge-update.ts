import { Command, isCommand } from "@langchain/langgraph";
import type { ScopeFinding } from "./state.ts";

interface Update {
  taskId: string;
  resume: string;
  scopeFindings: ScopeFinding[];
}

/** A node may name another task. One that hands back its whole state must not hide what was found since. */
function merge(ours: Update, own: Partial<Update> | null | undefined): Record<string, unknown> {
  const scopeFindings = [...(own?.scopeFindings ?? []), ...ours.scopeFindings];
  return { ...own, taskId: own?.taskId ?? ours.taskId, resume: ours.resume, scopeFindings };
}

/** Adds our channels to whatever a node returned. */
export function mergeUpdate(result: unknown, ours: Update): unknown {
  if (Array.isArray(result)) return [new Command({ update: { ...ours } }), ...result];
  if (!isCommand(result)) return merge(ours, result as Partial<Update> | undefined);
  // The parent graph need not have these channels.
  if (result.graph === Command.PARENT) return result;
  const { graph, goto, resume, update } = result;
  const merged = Array.isArray(update) ? [...Object.entries(ours), ...update] : merge(ours, update);
  return new Command({ graph, goto, resume, update: merged });
}
