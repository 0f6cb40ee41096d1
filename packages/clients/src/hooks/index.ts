export { hookEntries } from "./entries.ts";
export { opencodePlugin } from "./opencode-plugin.ts";
