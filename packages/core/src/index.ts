export { AgentpackError, type ErrorCode, type Finding } from "./error.ts";
export { eventProblem, type LedgerEvent } from "./ledger/events.ts";
export type { Place } from "./ports/place.ts";
export type * from "./ports/store.ts";
export type * from "./ports/workspace.ts";
export { decodeText } from "./text/decode.ts";
export { parseJson } from "./text/json.ts";
export { oneLine, plainText } from "./text/safe.ts";
