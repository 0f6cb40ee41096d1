export { startHook as run } from "../project/chat.mjs";
export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;
