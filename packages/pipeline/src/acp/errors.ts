import { RequestError } from "@agentclientprotocol/sdk";
import { AgentpackError, type ErrorCode, oneLine, plainText } from "@agentpack/core";

const INVALID_REQUEST = -32600;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const NOT_FOUND = -32002;

const RPC_CODES: Partial<Record<ErrorCode, number>> = {
  usage: INVALID_PARAMS,
  "invalid-input": INVALID_PARAMS,
  "over-limit": INVALID_PARAMS,
  "ambiguous-task": INVALID_PARAMS,
  "task-in-progress": INVALID_REQUEST,
};

/** Most editors show only an error's message, so the hint is in it as well as in `data`. */
export function protocolError(error: unknown, redact: (text: string) => string = String): RequestError {
  if (error instanceof RequestError) return error;
  const shown = (text: string) => plainText(redact(text));
  if (error instanceof AgentpackError) {
    const data = { code: error.code, message: shown(error.message), hint: shown(error.hint) };
    return new RequestError(RPC_CODES[error.code] ?? INTERNAL_ERROR, `${data.message} ${data.hint}`, data);
  }
  return new RequestError(INTERNAL_ERROR, shown(error instanceof Error ? error.message : String(error)));
}

/** The protocol has an editor tell this error by its code and `data.sessionId`. */
export function unknownSession(sessionId: string): RequestError {
  const message = `There is no session "${oneLine(sessionId, 80)}" here.`;
  const hint = "Start a new session, or load a task by its id from `agentpack task list`.";
  return new RequestError(NOT_FOUND, `${message} ${hint}`, { code: "unknown-id", message, hint, sessionId });
}
