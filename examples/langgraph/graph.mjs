import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PassportState, passportNode, passportTools } from "@agentpack/adapter-langgraph";
import { tool } from "@langchain/core/tools";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";

const DUTIES = {
  scout: "Record what you learn about the files, and leave the builder a note.",
  builder: "Make the change, and record your decisions.",
  reviewer: "Run the tests, and give your verdict.",
};

const State = Annotation.Root({ ...PassportState.spec, reply: Annotation() });

function writeTool(pack, root) {
  const text = { type: "string" };
  const schema = { type: "object", properties: { path: text, content: text }, required: ["path", "content"] };
  const write = async ({ path, content }) => {
    const file = join(root, path);
    const { ok, findings } = await pack.gate({ files: [file] });
    if (!ok) return findings[0].message;
    await writeFile(file, content);
    return "Written.";
  };
  return tool(write, { name: "write_file", description: "Replace a file's content.", schema });
}

/** A chat that starts from nothing but the resume. */
function agent(role, { pack, model, root }) {
  const options = { pack, role, resume: { preset: "chat" }, summary: ({ reply }) => reply };
  return passportNode(options, async (_state, { pack, resume }) => {
    const tools = passportTools(pack, { allow: role === "reviewer" ? ["run"] : [] });
    if (role === "builder") tools.push(writeTool(pack, root));
    const messages = [
      { role: "system", content: `You are this task's ${role}. ${DUTIES[role]}` },
      { role: "user", content: resume },
    ];
    for (;;) {
      const answer = await model.bindTools(tools).invoke(messages);
      if (answer.tool_calls.length === 0) return { reply: answer.text };
      messages.push(answer);
      for (const call of answer.tool_calls) {
        messages.push(await tools.find(({ name }) => name === call.name).invoke({ ...call, type: "tool_call" }));
      }
    }
  });
}

/** It has no checkpointer: the passport's lanes say which role comes next. */
export function buildGraph(parts) {
  const roles = Object.keys(DUTIES);
  const next = async ({ taskId }) => {
    const { passport } = await parts.pack.passport({ id: taskId });
    return roles.find((role) => passport.roles[role]?.status !== "done") ?? END;
  };
  const graph = new StateGraph(State).addConditionalEdges(START, next);
  for (const role of roles) graph.addNode(role, agent(role, parts)).addConditionalEdges(role, next);
  return graph.compile();
}
