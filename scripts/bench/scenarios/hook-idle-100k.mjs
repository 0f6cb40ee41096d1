export { idleHook as run } from "../project/chat.mjs";
export { wideProject as fixture } from "../project/wide-project.mjs";
export const target = 1.5;
