import type { Finding } from "@agentpack/core";
import { Annotation, type AnnotationRoot, type BaseChannel } from "@langchain/langgraph";
import { StepCounter } from "./step-counter.ts";

/** An edit that a node should not have made. */
export interface ScopeFinding extends Finding {
  node: string;
}

// Parallel branches all write these, which LangGraph's default channel refuses.
const latest = <Value>(_: Value, next: Value): Value => next;

// A subgraph hands back the findings that it was given.
function union(known: ScopeFinding[], added: ScopeFinding[]): ScopeFinding[] {
  return [...new Map([...known, ...added].map((found) => [`${found.node}\n${found.message}`, found])).values()];
}

/** Spread `PassportState.spec` into the state of a graph that has passport nodes. */
export const PassportState: AnnotationRoot<{
  /** The task that nodes work on. Without one, the first node takes the worktree's current task. */
  taskId: BaseChannel<string | undefined, string | undefined>;
  /** The resume as markdown: fresh inside a passport node, and elsewhere as the last one left it. */
  resume: BaseChannel<string, string>;
  scopeFindings: BaseChannel<ScopeFinding[], ScopeFinding[]>;
  /** Opaque. It tells a replay from a new visit. */
  passportStep: BaseChannel<string, string>;
}> = Annotation.Root({
  taskId: Annotation<string | undefined>({ reducer: latest }),
  resume: Annotation<string>({ reducer: latest, default: () => "" }),
  scopeFindings: Annotation<ScopeFinding[]>({ reducer: union, default: () => [] }),
  passportStep: new StepCounter(),
}) as never;
