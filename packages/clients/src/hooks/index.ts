export type { HookReply } from "./dialect.ts";
export { hookEntries } from "./entries.ts";
export { opencodePlugin } from "./opencode-plugin.ts";
export { type HookHost, reportHookError, runHook } from "./run.ts";
