import { join } from "node:path";
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { openPack, tempDir, tempRepo } from "#kit";
import { PassportState } from "../src/index.ts";
import { FileSaver } from "./file-saver.mjs";

export const State = Annotation.Root({
  ...PassportState.spec,
  log: Annotation({ reducer: (all, added) => [...all, ...added], default: () => [] }),
  dir: Annotation(),
});

export const SAVERS = [
  ["MemorySaver", () => new MemorySaver()],
  ["a file-backed checkpointer", () => new FileSaver(join(tempDir(), "checkpoints"))],
];

/** The checkpoint that a task begins with. The first node needs no other while the files are the same. */
export const BASELINE = "As the task found the files";

export const thread = (thread_id = "1") => ({ configurable: { thread_id } });

export const retryPolicy = { maxAttempts: 3, initialInterval: 1, jitter: false, logWarning: false };

/** A repository whose current task may change `src`. */
export async function project(config = {}) {
  const repo = tempRepo({ "src/pay.js": "charge();\n", "README.md": "# shop\n" });
  const pack = await openPack(repo);
  repo.write({
    ".agentpack/config.json": JSON.stringify({ ...JSON.parse(repo.read(".agentpack/config.json")), ...config }),
  });
  const task = (await pack.startTask({ title: "Fix the double charge", writeScope: ["src"] })).passport.id;
  const events = async (...types) => (await pack.with({ task }).replay({ types, limit: 0 })).events;
  return {
    repo,
    pack,
    task,
    events,
    passport: async () => (await pack.passport({ id: task })).passport,
    notes: async () => (await events("note")).map(({ text }) => text),
    checkpoints: async () => (await events("checkpoint")).map(({ summary }) => summary),
    moves: async () => (await events("task-moved")).map(({ to }) => to),
  };
}

/** The nodes, one after another. */
export function chain(nodes, { checkpointer, ...nodeOptions } = {}) {
  const graph = new StateGraph(State);
  let previous = START;
  for (const [name, node] of Object.entries(nodes)) {
    graph.addNode(name, node, nodeOptions).addEdge(previous, name);
    previous = name;
  }
  return graph.compile({ checkpointer });
}

/** The nodes, side by side. */
export function fan(nodes, checkpointer) {
  const graph = new StateGraph(State);
  for (const [name, node] of Object.entries(nodes)) graph.addNode(name, node).addEdge(START, name);
  return graph.compile({ checkpointer });
}
