import assert from "node:assert/strict";
import { FIX, FOLLOW_UP, FOLLOW_UP_TEST, MATCHER, REGRESSION_TEST, WRONG_FIX } from "./bug.mjs";
import { CLAUDE, CODEX, openChat } from "./chat.mjs";

const TEST_FILE = "test/basename.test.js";
const TEST = "node --test";
const FIRST_REQUEST = "Fix basename: src/*.js should match src/a.js. Don't change the public API.";
const OPEN_REQUEST = "Do the same for parsed patterns.";

/** The agent fixes the bug, starts on the next request, and is cut off before it has tested that. */
export function claudeChat(project) {
  const chat = openChat(project, CLAUDE);
  chat.asks(FIRST_REQUEST);
  chat.edits(TEST_FILE, ["", REGRESSION_TEST], "reproduce the bug");
  chat.runs(TEST, "fails");
  chat.edits(MATCHER, WRONG_FIX, "fall back to the whole path");
  chat.runs(TEST, "fails");
  chat.edits(MATCHER, WRONG_FIX.toReversed(), "undo that, since it breaks negation");
  chat.edits(MATCHER, FIX, "choose by the pattern");
  chat.runs(TEST, "passes");
  chat.answers("Fixed. A pattern with a slash is now matched against the whole path.");
  chat.asks(OPEN_REQUEST);
  chat.edits(MATCHER, FOLLOW_UP, "look for the slash in a parsed pattern too");
  chat.hitsLimit();
}

/** Another client knows nothing but the folder. It hears where the work stands, and what no longer holds. */
export function codexChat(project) {
  const chat = openChat(project, CODEX);
  for (const fact of [FIRST_REQUEST, OPEN_REQUEST, "rate limit", `passed, stale: ${MATCHER}`, "Dead ends"]) {
    assert.ok(chat.told.includes(fact), `the handoff should say: ${fact}`);
  }
  chat.asks("continue");
  chat.edits(TEST_FILE, ["", FOLLOW_UP_TEST], "cover parsed patterns");
  chat.runs(TEST, "passes");
  chat.answers("Parsed patterns work too, and the tests pass.");
}
