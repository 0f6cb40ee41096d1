// What Agentpack's own packages share. It may change in any release, so they pin core's version.
export { MAX_BUNDLE_BYTES } from "./bundles/methods.ts";
export { describeClaim } from "./claims/verdict.ts";
export { describeCheck } from "./evidence/wording.ts";
export { describeFileIssue } from "./input/file-issue.ts";
export { describeRelated } from "./passport/related.ts";
export { rolePrompt } from "./passport/role-prompts.ts";
export { PLAN_FILE } from "./plan/plan.ts";
export type * from "./ports/restorer.ts";
export type * from "./ports/storage.ts";
export type * from "./ports/transfer.ts";
export { redactFields } from "./redaction/fields.ts";
export { createRedactor } from "./redaction/redactor.ts";
export { isStale } from "./sources/status.ts";
export { decodeText, sniffUtf16 } from "./text/decode.ts";
export { parseJson } from "./text/json.ts";
export { nearest, suggest } from "./text/nearest.ts";
export { oneLine, plainText } from "./text/safe.ts";
