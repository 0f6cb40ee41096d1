import { stripVTControlCharacters } from "node:util";
import { HEADLESS } from "@agentpack/clients";
import { AgentpackError, createRedactor } from "@agentpack/core";
import type { AgentRequest } from "./request.ts";
import type { Heard } from "./stream.ts";
import type { Ending } from "./watchdog.ts";

const QUOTED = 1200;
const ANOTHER = "or pick another agent with `--agent`.";

/** The agent's own words, fit to print. They are redacted before the cut, which could halve a secret. */
function quote({ env }: AgentRequest, words: string, keep: "start" | "end"): string {
  const near = keep === "start" ? words.slice(0, 16 * QUOTED) : words;
  const plain = stripVTControlCharacters(near).replace(/[^\P{Cc}\n\t]/gu, "");
  const safe = createRedactor({ environment: { ...process.env, ...env }, names: [], patterns: [] })(plain).trim();
  if (safe.length <= QUOTED) return safe;
  return keep === "start" ? `${safe.slice(0, QUOTED)}…` : `…${safe.slice(-QUOTED)}`;
}

const failed = ({ agent }: AgentRequest, what: string, hint: string) =>
  new AgentpackError("agent-failed", `${HEADLESS[agent].title} ${what}`, hint);

export function overTime(request: AgentRequest): AgentpackError {
  const seconds = request.timeLimitMs / 1000;
  const limit = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return failed(request, `did not finish within ${limit} and was stopped.`, `Raise the time limit, ${ANOTHER}`);
}

export const overflowed = (request: AgentRequest): AgentpackError =>
  failed(request, "printed without end and was stopped.", `Try again with another model, ${ANOTHER}`);

function notStarted(request: AgentRequest, program: string, error: string): AgentpackError {
  if (error === "E2BIG" || error === "ENAMETOOLONG") {
    return failed(
      request,
      "takes its prompt as an argument, and this one is too long.",
      `Lower the budget, ${ANOTHER}`,
    );
  }
  const hint = `Check that the folder exists and that ${program} runs, ${ANOTHER}`;
  return failed(request, `could not be started in ${request.cwd} (${error}).`, hint);
}

interface Outcome extends Ending, Heard {
  program: string;
  /** The end of it. */
  stderr: string;
}

/** Why a run that ended by itself is no good, or null. An exit code of 0 alone proves nothing. */
export function failureOf(request: AgentRequest, outcome: Outcome): AgentpackError | null {
  const { program, code, signal, error, failure, trouble, stray } = outcome;
  if (error) return notStarted(request, program, error);
  const check = `Run ${program} by itself to check its sign-in, model and quota, ${ANOTHER}`;
  const update = `Check that ${program} is that agent and is up to date, ${ANOTHER}`;
  const because = (words = "") => (words.trim() ? `:\n${quote(request, words, "end")}` : ".");
  const lastWords = [outcome.stderr.trim(), trouble].filter(Boolean).join("\n");
  if (failure) return failed(request, `reported an error: ${quote(request, failure, "start")}`, check);
  if (code !== 0) {
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    return failed(request, how + because(lastWords || stray?.slice(0, 16 * QUOTED)), check);
  }
  if (!outcome.ended) {
    if (stray) return failed(request, `printed output that does not parse: ${quote(request, stray, "start")}`, update);
    return failed(request, `exited without a result${because(lastWords)}`, update);
  }
  if (request.access === "write" || outcome.message.trim()) return null;
  return failed(request, `ended without an answer${because(lastWords)}`, `Try again, ${ANOTHER}`);
}
