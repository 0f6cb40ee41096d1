import assert from "node:assert/strict";
import { screenRow } from "../browser.mjs";
import { pastChats } from "../project/past-chats.mjs";

export const fixture = (sandbox) => pastChats(sandbox, 50);

/** Until the first screen shows the latest of 2,000 turns, and the handoff beside them. */
export async function table(project) {
  await project.ask("The very latest request");
  const check = (text) => assert.match(text, /The very latest request[\s\S]*quokka49x39/);
  return screenRow("viewer-chats", project, { ready: ".chats figure", check });
}
