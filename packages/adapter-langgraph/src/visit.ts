import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import * as v from "valibot";

/** One turn of one node. It is the same under retry, resume and replay, and differs in a loop or another run. */
export interface Visit {
  id: string;
  node: string;
  step: string;
  /** The position among one step's `Send`s, or the empty string. */
  branch: string;
  inSubgraph: boolean;
  thread: string;
  taskId: string | undefined;
  /** One object throughout an attempt, and another in the next. */
  attempt: object;
}

const stateSchema = v.object({ passportStep: v.string(), taskId: v.nullish(v.string()) });

const metadataSchema = v.object({
  langgraph_node: v.string(),
  langgraph_path: v.array(v.unknown()),
  langgraph_checkpoint_ns: v.string(),
});

/** Null outside a graph that has `PassportState`. */
export function visitOf(config: LangGraphRunnableConfig): Visit | null {
  // A node reached by `Send`, or with its own input schema, is not handed these channels.
  const state = v.safeParse(stateSchema, config.configurable?.__pregel_read?.(["passportStep", "taskId"]));
  const metadata = v.safeParse(metadataSchema, config.metadata);
  if (!state.success || !metadata.success) return null;
  const { passportStep: step, taskId } = state.output;
  const { langgraph_node: node, langgraph_path: path, langgraph_checkpoint_ns: namespace } = metadata.output;
  const branch = path.filter((part) => typeof part === "number").join(".");
  const inSubgraph = namespace.includes("|");
  const thread = String(config.configurable?.thread_id ?? "-");
  return {
    id: `${step}/${node}/${branch}`,
    node,
    step,
    branch,
    inSubgraph,
    thread,
    taskId: taskId ?? undefined,
    attempt: config.executionInfo ?? {},
  };
}
