import { AgentpackError, type Pack, type PassportResult, type Recorded, type RunResult } from "@agentpack/core";
import { MOVES, type Operation, OVERSIZE_HINT, oversize, PLANNING, RECORDS, type TaskReceipt } from "./contract.ts";

export const taskReceipt = ({ passport, findings }: PassportResult): TaskReceipt => ({
  task: passport.id,
  status: passport.status,
  verification: passport.verification.status,
  findings: [...new Set(findings.map(({ code }) => code))],
});

const among = (names: readonly Operation[], name: Operation) => names.includes(name);

/** Calls the pack, which checks the input, and gives the part of its result that may enter the history. */
export async function perform(pack: Pack, name: Operation, input: unknown): Promise<unknown> {
  const result = await (pack[name] as (input: unknown) => Promise<unknown>)(input);
  if (among(MOVES, name)) return taskReceipt(result as PassportResult);
  if (among(RECORDS, name)) return { id: (result as Recorded).event.id };
  if (among(PLANNING, name)) return undefined;
  if (name === "checkpoint") return { id: (result as Awaited<ReturnType<Pack["checkpoint"]>>).checkpoint.id };
  if (name === "run") {
    const { evidence, exitCode } = result as RunResult;
    return { id: evidence.id, exitCode, outcome: evidence.outcome };
  }
  const problem = oversize(`The result of ${name}`, result);
  if (problem) throw new AgentpackError("over-limit", problem, OVERSIZE_HINT);
  return result;
}
