import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HEADLESS } from "@agentpack/clients";
import { throughBatch } from "./batch.ts";
import { inheritedEnvironment } from "./environment.ts";
import { failureOf, overflowed, overTime } from "./failure.ts";
import { requireAgent } from "./find.ts";
import type { AgentRequest, RunAgent } from "./request.ts";
import { streamReader } from "./stream.ts";
import { supervise } from "./supervise.ts";

const STDERR_KEPT = 16_000;
// A longer delay would make the timer fire at once.
const LONGEST_DELAY = 2 ** 31 - 1;

async function converse(request: AgentRequest, program: string, scratch: string, stop: AbortController) {
  const { prompt, access, model, cwd } = request;
  const client = HEADLESS[request.agent];
  const inherited = { ...inheritedEnvironment(cwd), ...request.env };
  const command = client.command({ prompt, access, model, scratch, env: inherited });
  for (const [path, content] of Object.entries(command.files ?? {})) writeFileSync(path, content);
  const env = { ...inherited, ...command.env };
  const reader = streamReader(client, request.onOutput);
  let stderr = "";

  const streams = {
    stdin: command.stdin ?? "",
    onStdout(chunk: string) {
      try {
        if (!stop.signal.aborted && !reader.push(chunk)) stop.abort(overflowed(request));
      } catch (error) {
        stop.abort(error);
      }
    },
    onStderr(chunk: string) {
      stderr = (stderr + chunk).slice(-STDERR_KEPT);
    },
  };
  const ending = await supervise({ ...throughBatch(program, command.args), cwd, env, scratch }, streams, stop.signal);
  request.signal.throwIfAborted();
  stop.signal.throwIfAborted();

  const heard = reader.close();
  const failure = failureOf(request, { ...ending, ...heard, program, stderr });
  if (failure) throw failure;
  return heard.message.trim();
}

export const runAgent: RunAgent = async (request) => {
  request.signal.throwIfAborted();
  const program = requireAgent(request.agent);
  const scratch = mkdtempSync(join(tmpdir(), "agentpack-agent-"));
  const stop = new AbortController();
  const abort = () => stop.abort(request.signal.reason);
  request.signal.addEventListener("abort", abort);
  const timer = setTimeout(() => stop.abort(overTime(request)), Math.min(request.timeLimitMs, LONGEST_DELAY));
  try {
    return await converse(request, program, scratch, stop);
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener("abort", abort);
    rmSync(scratch, { recursive: true, force: true });
  }
};
