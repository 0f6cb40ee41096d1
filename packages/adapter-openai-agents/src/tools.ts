import { AsyncLocalStorage } from "node:async_hooks";
import type { FollowedChat } from "@agentpack/core";
import type { Agent, ApplyPatchOperation, Editor, FunctionTool, Shell, Tool } from "@openai/agents-core";

/** One run of a `PassportRunner`. */
export interface Turn {
  chat: FollowedChat;
  /** For the instructions: the handoff, and advice that a tool's result had no place for. */
  told: string[];
}

// The SDK awaits none of its events, and its guardrails cover only function tools. So tools are wrapped where they are,
// once: a saved run finds them there again. Outside a turn they do just what they did.
export const turns = new AsyncLocalStorage<Turn>();
const wrapped = new WeakSet<object>();

function once<Part extends object>(part: Part, wrap: (part: Part) => Part): Part {
  const made = wrapped.has(part) ? part : wrap(part);
  wrapped.add(made);
  return made;
}

/** How the SDK answers for a function that threw. */
const THREW = /^An error occurred while running the tool\./;

const withAdvice = (text: string | undefined, advice: string): string => [text, advice].filter(Boolean).join("\n\n");

/** Tells of a call that throws, too. */
const attempt = <Result>(work: Promise<Result>, calls: Awaited<ReturnType<FollowedChat["tool"]>>[]): Promise<Result> =>
  work.catch(async (error) => {
    for (const { after } of calls) await after({ output: error, failed: true });
    throw error;
  });

function wrapFunction(tool: FunctionTool): FunctionTool["invoke"] {
  const invoke = tool.invoke.bind(tool);
  return async (context, input, details) => {
    const turn = turns.getStore();
    if (!turn) return invoke(context, input, details);
    const call = await turn.chat.tool(tool.name, input);
    if (call.deny) return call.deny;
    const output = await attempt(invoke(context, input, details), [call]);
    const advice = await call.after({ output, failed: typeof output === "string" && THREW.test(output) });
    if (typeof output === "string" && !tool.outputSchema) return withAdvice(output, advice);
    if (advice) turn.told.push(advice);
    return output;
  };
}

function wrapShell(shell: Shell): Shell {
  return {
    async run(action) {
      const turn = turns.getStore();
      if (!turn) return shell.run(action);
      // They run as one batch, so a check counts as fresh only if none of them changes a file.
      const calls = [];
      for (const command of action.commands)
        calls.push(await turn.chat.tool("shell", {}, { type: "command", command }));
      const result = await attempt(shell.run(action), calls);
      for (const [at, { after }] of calls.entries()) {
        // Only one entry for each command says whose exit code it is.
        const entry = result.output.length === calls.length ? result.output[at] : undefined;
        const advice = await after({ output: { ...entry, ...entry?.outcome }, failed: entry?.outcome.type !== "exit" });
        if (entry) entry.stderr = withAdvice(entry.stderr, advice);
      }
      return result;
    },
  };
}

function wrapEditor(editor: Editor): Editor {
  const wrap =
    (method: keyof Editor) => async (operation: ApplyPatchOperation, context: Parameters<Editor["createFile"]>[1]) => {
      const apply = async () => editor[method](operation as never, context);
      const turn = turns.getStore();
      if (!turn) return apply();
      const { path, diff = "", moveTo } = operation as { path: string; diff?: string; moveTo?: string };
      const [added, removed] = [/^\+.*/gm, /^[- ].*/gm].map((lines) =>
        diff.match(lines)?.join("\n").replace(/^./gm, ""),
      );
      const paths = moveTo ? [path, moveTo] : [path];
      const call = await turn.chat.tool("apply_patch", { path }, { type: "edit", paths, added, removed });
      if (call.deny) return { status: "failed" as const, output: call.deny };
      const result = (await attempt(apply(), [call])) || undefined;
      const advice = await call.after({ output: result?.output, failed: result?.status === "failed" });
      return advice ? { ...result, output: withAdvice(result?.output, advice) } : result;
    };
  return { createFile: wrap("createFile"), updateFile: wrap("updateFile"), deleteFile: wrap("deleteFile") };
}

function wrapTools(tools: Tool[]): Tool[] {
  for (const tool of tools) {
    if (tool.type === "function") tool.invoke = once(tool.invoke, () => wrapFunction(tool));
    else if (tool.type === "shell" && tool.shell) tool.shell = once(tool.shell, wrapShell);
    else if (tool.type === "apply_patch") tool.editor = once(tool.editor, wrapEditor);
  }
  return tools;
}

/** Makes an agent's tools report to the turn that calls them, also those that it gets later or from an MCP server. */
export function watch(agent: Pick<Agent, "tools" | "getAllTools">): void {
  wrapTools(agent.tools);
  const value = once(
    agent.getAllTools,
    (list) =>
      async (...args) =>
        wrapTools(await list.apply(agent, args)),
  );
  // Not enumerable, since `clone` spreads the agent.
  Object.defineProperty(agent, "getAllTools", { value, configurable: true, writable: true });
}
