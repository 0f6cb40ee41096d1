import type { Pack } from "@agentpack/core";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";

/** A pack, or a way to open one at each call, as when the state names a worktree made earlier in the run. */
export type PackSource<State> = Pack | ((state: State, config: LangGraphRunnableConfig) => Pack | Promise<Pack>);

/** The pack, on the task that the graph's state names, if it names one. */
export async function openPack<State>(
  source: PackSource<State>,
  state: () => State,
  config: LangGraphRunnableConfig,
  task: string | undefined,
): Promise<Pack> {
  const pack = typeof source === "function" ? await source(state(), config) : source;
  return task === undefined ? pack : pack.with({ task });
}
