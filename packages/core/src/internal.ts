// What Agentpack's own packages share. It may change in any release, so they pin core's version.

export { folderHider } from "./bundles/anonymise.ts";
export { MAX_BUNDLE_BYTES } from "./bundles/methods.ts";
export { describeClaim } from "./claims/verdict.ts";
export { getSettings, setSetting, settingKeys } from "./config/methods.ts";
export type { Setting } from "./config/settings.ts";
export { describeFileIssue } from "./input/file-issue.ts";
export { keyedWrites, takesKey } from "./keyed-writes.ts";
export { EDIT_OUTSIDE } from "./model/happenings.ts";
export { describeRelated } from "./passport/related.ts";
export { rolePrompt } from "./passport/role-prompts.ts";
export { PLAN_FILE } from "./plan/plan.ts";
export type * from "./ports/restorer.ts";
export type * from "./ports/storage.ts";
export type * from "./ports/transfer.ts";
export { type Trust, trustOf } from "./resume/trust.ts";
export { isStale } from "./sources/status.ts";
export { sniffUtf16 } from "./text/decode.ts";
export { parseJson } from "./text/json.ts";
export { listSome } from "./text/list.ts";
export { nearest } from "./text/nearest.ts";
export { CHAT_INDEX } from "./work/chats/ledger/read.ts";
export { chatsInTrails } from "./work/chats/ledger/trails.ts";
