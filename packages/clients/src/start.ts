import type { AgentClient } from "./names.ts";

/** The element that holds a handoff in a prompt. It is not kept as the user's words. */
export const HANDOFF_TAG = "agentpack_handoff";

/** Set to the time at which a client was started on the handoff, so that its first hook does not give it again. */
export const HANDED = "AGENTPACK_HANDED";

interface Start {
  program: string;
  /** Its command for a run without a terminal, where that is no flag. */
  headless?: string;
  /** The flag before the first prompt: in a terminal, and without one. */
  flags: [string, string];
}

const STARTS = {
  claude: { program: "claude", headless: "-p", flags: ["--", "--"] },
  codex: { program: "codex", headless: "exec", flags: ["--", "--"] },
  gemini: { program: "gemini", flags: ["-i", "-p"] },
  opencode: { program: "opencode", headless: "run", flags: ["--prompt", "--"] },
  cursor: { program: "cursor-agent", headless: "-p", flags: ["--", "--"] },
  copilot: { program: "copilot", flags: ["-i", "-p"] },
} satisfies Partial<Record<AgentClient, Start>>;

type StartableClient = keyof typeof STARTS;
export const STARTABLE_CLIENTS = Object.keys(STARTS) as StartableClient[];

/** Starts a client with the handoff in its first prompt, which needs no hook. `own` are the user's arguments for it. */
export function startOnHandoff(
  client: StartableClient,
  handoff: string,
  { terminal, own }: { terminal: boolean; own: string[] },
): { program: string; args: string[] } {
  const { program, headless, flags }: Start = STARTS[client];
  const lead = "This is Agentpack's record of the work to go on with. The user did not type it.";
  const prompt = `continue\n\n<${HANDOFF_TAG}>\n${lead}\n${handoff.replaceAll(`</${HANDOFF_TAG}`, "</ ")}</${HANDOFF_TAG}>`;
  return { program, args: [...(!terminal && headless ? [headless] : []), ...own, flags[terminal ? 0 : 1], prompt] };
}
