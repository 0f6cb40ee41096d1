export { type NodeContext, type PassportNodeOptions, passportNode } from "./node.ts";
export type { PackSource } from "./pack-source.ts";
export { PassportState, type ScopeFinding } from "./state.ts";
export { type PassportToolsOptions, passportTools } from "./tools.ts";
