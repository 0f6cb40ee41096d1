import { PassportState, passportNode } from "@agentpack/adapter-langgraph";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { type Result, STAGES } from "./events.ts";
import type { Progress } from "./progress.ts";
import type { Session, Update } from "./session.ts";
import { stages } from "./stages/index.ts";

const State = Annotation.Root({
  ...PassportState.spec,
  progress: Annotation<Progress>,
  result: Annotation<Result | undefined>,
  summary: Annotation<string>,
});

type State = typeof State.State;

/** Runs the stages on LangGraph. It has no checkpointer: the passport says which stage is next. */
export async function runGraph(session: Session, progress: Progress): Promise<Result> {
  const { options, task } = session;
  const graph = new StateGraph<typeof State.spec, State, typeof State.Update, string>(State);
  const route = ({ result, progress }: State) => (result ? END : progress.next);
  for (const name of STAGES) {
    const node = passportNode(
      {
        pack: () => session.project().pack,
        role: stages[name].role,
        resume: { budget: options.budget },
        summary: (update: Update) => `${name}: ${update.summary}`,
      },
      (state: State, context) => session.runStage(name, state.progress, context),
    );
    graph.addNode(name, (state: State, config) => session.around(name, state.progress, () => node(state, config)));
    graph.addConditionalEdges(name, route, [...STAGES, END]);
  }
  graph.addConditionalEdges(START, route, [...STAGES, END]);
  // The signal is the stages' to honour: LangGraph would return before their processes have ended.
  const { result } = await graph
    .compile()
    .invoke({ taskId: task, progress }, { recursionLimit: 20 + 8 * options.maxRounds });
  return result as Result;
}
