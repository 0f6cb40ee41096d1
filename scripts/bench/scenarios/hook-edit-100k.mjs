export { editHook as run } from "../project/chat.mjs";
export { wideProject as fixture } from "../project/wide-project.mjs";
export const target = 3;
