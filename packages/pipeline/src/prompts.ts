import type { StageName } from "./events.ts";

const READ_ONLY = "Change no file.";
const WRITER =
  "Do not commit, and do not run the tests: the pipeline does both. End with one paragraph on what you did.";
const answer = (shape: string) => `End your reply with one JSON object in a \`\`\`json block:\n${shape}`;
const VERDICT = answer('{"approved": true or false, "reason": "one paragraph; if not approved, what must change"}');

const INSTRUCTIONS = {
  triage: `Judge the size of the request. It is small only if it is one obvious edit of a few lines that needs no research and no new test. ${READ_ONLY}
${answer('{"size": "small" or "large", "reason": "one sentence"}')}`,
  quick: `Carry out the request with the smallest change that does it. ${WRITER}`,
  ask: `Answer the question from this repository's files. ${READ_ONLY}`,
  research: `Find out what the request needs: the code involved, how it behaves today, the cause of any bug, how it is tested, and the risks. ${READ_ONLY} Write a short report in markdown whose first paragraph is its summary.
${answer('{"sources": [{"path": "a file that you read", "summary": "what you learned of it"}]}')}`,
  plan: `Plan the change. ${READ_ONLY} "validation" lists criteria that show the request to be met. Set "testable" to false only if no automated test is practical.
${answer('{"goal": "…", "assumptions": ["…"], "files": ["paths to change"], "steps": ["…"], "risks": ["…"], "validation": ["…"], "testable": true}')}`,
  "write-tests": `Write tests for the plan's criteria, in files of their own that the test command runs. They should fail now and pass once the request is met. Do not implement the change. Leave the scripts that run them as they are. The tests will be frozen. ${WRITER}`,
  critique: `Judge the new tests. Approve them only if they cover the plan's criteria, fail for the right reason (or pass because the behaviour must stay), can be passed by a correct change, and come without that change. ${READ_ONLY}
${VERDICT}`,
  code: `Carry out the plan. Learn from the dead ends in the passport: the worktree still holds the last round's edits. The tests, their settings and the scripts that run them are frozen, and a round that changes them fails. ${WRITER}`,
  review: `Judge the change against each of the criteria. Approve it only if all are met. ${READ_ONLY}
${VERDICT}`,
} satisfies Partial<Record<StageName | "ask", string>>;

export type PromptName = keyof typeof INSTRUCTIONS;

/** Texts under their headings. Some agents take the prompt as an argument, which limits its size. */
export type Material = Record<string, string | undefined>;

const MAX_PART = 24_000;

function shortened(text: string): string {
  if (text.length <= MAX_PART) return text;
  const half = MAX_PART / 2;
  const cut = `${text.slice(0, half)}\n[${text.length - MAX_PART} characters left out]\n${text.slice(-half)}`;
  return Buffer.from(cut).toString();
}

/** In a fence that it cannot close, so that it stays text. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 3);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd().replaceAll("\0", "")}\n${fence}`;
}

export function promptFor(name: PromptName, resume: string, material: Material, focus?: string): string {
  const parts = Object.entries(material).flatMap(([heading, text]) =>
    text ? `## ${heading}\n${fenced(shortened(text))}` : [],
  );
  return [
    `# Stage: ${name}`,
    "You are one stage of a pipeline. Nobody can answer questions, and other stages see only your last message.",
    `## Task passport\n${fenced(resume)}`,
    ...parts,
    `## Your job\n${focus ? `You are one of several specialists. Yours is: ${focus}.\n` : ""}${INSTRUCTIONS[name]}`,
  ].join("\n\n");
}
