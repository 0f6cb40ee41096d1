// Runs a graph that asks a question, or answers it: node ask.mjs <repository> <checkpoint file> [answer]
import { createPack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import { Command, interrupt, START, StateGraph } from "@langchain/langgraph";
import { PassportState, passportNode } from "../dist/index.js";
import { FileSaver } from "./file-saver.mjs";

const [dir, file, answer] = process.argv.slice(2);
const place = await locate(dir);
const pack = createPack({ store: fsStore(place), workspace: gitWorkspace(place) });
const ask = passportNode({ pack }, async (_, { pack }) => {
  await pack.note({ text: "Asking" });
  await pack.note({ text: `Heard ${interrupt("Ship it?")}` });
});
await new StateGraph(PassportState)
  .addNode("ask", ask)
  .addEdge(START, "ask")
  .compile({ checkpointer: new FileSaver(file) })
  .invoke(answer ? new Command({ resume: answer }) : {}, { configurable: { thread_id: "1" } });
