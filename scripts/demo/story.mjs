import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { CONDITION, FIX, FOLLOW_UP, MATCHER, REGRESSION_TEST, WRONG_FIX } from "./bug.mjs";

const BUDGET = 4000;
const TEST_FILE = "test/basename.test.js";
const TEST = ["run", "--", "node", "--test", "--test-reporter=dot", TEST_FILE];
const STALE_CHECK = /passed, stale: .*lib\/picomatch\.js/;

const OBJECTIVE = "With basename: true, src/*.js must match src/a.js";
const CONSTRAINT = "Patterns without a slash behave as before";
const PROMISE = "The basename option is documented only for patterns without slashes";
const CAUSE = "test() compares only the base name, even when the pattern has a slash";
const DEAD_END = "Fall back to the whole path when the base name does not match";
const REASON = "Breaks negation: !*.js then accepts src/a.js";
const DECISION = "Choose by the pattern: one with a slash is matched against the whole path";
const NEXT = "Cover patterns that come from picomatch.parse()";

/** An agent fixes the bug, starts on the next step, and loses its context before it has tested that. */
export async function firstChat({ agentpack, lines, replace, write }) {
  await agentpack(["init", "--gitignore", "local"]);
  const passport = [
    "--objective",
    OBJECTIVE,
    "--constraint",
    CONSTRAINT,
    "--write-scope",
    "lib",
    "--write-scope",
    "test",
  ];
  await agentpack(["task", "start", "Fix basename for patterns with a slash", ...passport, "--next", "Reproduce it"]);

  await agentpack(["source", "add", lines("README.md", "| `basename`", 1), "--summary", PROMISE]);
  await agentpack(["source", "add", lines(MATCHER, CONDITION, 5), "--summary", CAUSE]);
  const helper = lines("lib/utils.js", "exports.basename =", 10);
  await agentpack([
    "source",
    "add",
    helper,
    "--summary",
    "basename() returns the last segment of a path; not at fault",
  ]);

  write(TEST_FILE, REGRESSION_TEST);
  await agentpack(TEST, { exit: 1, shows: [/src\/\*\.js should match src\/a\.js/] });

  replace(MATCHER, ...WRONG_FIX);
  await agentpack(TEST, { exit: 1, shows: [/!\*\.js should reject src\/a\.js/] });
  await agentpack(["record", "dead-end", DEAD_END, "--reason", REASON, "--file", MATCHER]);
  replace(MATCHER, ...WRONG_FIX.toReversed());

  replace(MATCHER, ...FIX);
  await agentpack(TEST, { shows: [/passed/] });
  await agentpack(["record", "decision", DECISION, "--file", MATCHER]);
  await agentpack(["checkpoint", "-m", "Fixed for string patterns", "--next", NEXT]);
  await agentpack(["status"], { shows: [/passed, fresh/] });

  replace(MATCHER, ...FOLLOW_UP);
  await agentpack(["diff", "--patch"], { shows: [/^\+.*glob\?\.input/m] });
  await agentpack(["status"], { shows: [STALE_CHECK] });
}

/** Another process knows nothing but the folder. It learns where the task stands, and what no longer holds. */
export async function secondChat({ callTool }) {
  const resume = await callTool("load_context", { budget: BUDGET });
  for (const text of [OBJECTIVE, CONSTRAINT, PROMISE, DEAD_END, REASON, DECISION, NEXT]) {
    assert.ok(resume.includes(text), `the resume should say: ${text}`);
  }
  assert.match(resume, STALE_CHECK, "the resume should call the passing test stale");
  assert.match(resume, /lib\/picomatch\.js\S* \(changed, stale\)/, "the resume should call the matcher's source stale");
  // Counted by a real tokenizer, since the estimate is part of what is being shown.
  const tokens = countTokens(resume);
  assert.ok(tokens <= BUDGET, `the resume has ${tokens} tokens, over its budget of ${BUDGET}`);
}
