import type { Family } from "../families.ts";
import { ROLES, RUNNERS, SUBJECTS, VERBS } from "./vocabulary.ts";

/** `role` holds letters of the vocabulary, `S` for a subject, or `w` for any other word. */
export interface Word {
  role: string;
  family?: Family;
}

const ROWS: (Word & { phrase: string })[] = [
  ...VERBS.map(([family, phrase]) => ({ role: "SP", family, phrase })),
  ...SUBJECTS.map(([family, phrase]) => ({ role: "S", family, phrase })),
  ...ROLES.map(([role, phrase]) => ({ role, phrase })),
  { role: "w", phrase: "[^ ]+" },
];

// Compiled on first use: most commands read no prose.
let phrases: RegExp | undefined;

function lookUp(text: string): Word[] {
  phrases ??= new RegExp(`(?:${ROWS.map(({ phrase }) => `(${phrase})`).join("|")})(?: |$)`, "gy");
  return Array.from(text.matchAll(phrases), (match) => ROWS[match.indexOf(match[0].trimEnd(), 1) - 1] ?? { role: "w" });
}

const COMMAND = new RegExp(`^(?:\\w{1,40}=\\S{0,80} ){0,5}(?:\\./)?(?:${RUNNERS}) `);
const TEST_FILE = /[._](?:test|spec)\.\w{1,4}$|(?:^|\/)test_\w{1,80}(?:\.py)?$/;

/** Code in backticks: the families that a command names, or else one unknown word. */
function spoken(code: string): string {
  if (TEST_FILE.test(code)) return "tests";
  const families = code.split("&&").flatMap((part) => {
    const command = part.trim();
    const words = lookUp(command.replace(/:\S*/g, "").split(/\s+/).join(" "));
    const subject = COMMAND.test(command) ? words.find(({ family }) => family) : words[0];
    return subject?.family ? [subject.family === "release" ? "release check" : subject.family] : [];
  });
  return families.length > 0 ? `${families.join(" or ")} :` : "_";
}

/** "41/42 passing" is a failure, and "42/42" a success. */
function fraction(_: string, part: string, whole: string): string {
  return part === whole ? ` all ${part} ` : ` ${part}/${whole} `;
}

const SPELLINGS: [RegExp, string][] = [
  [/"[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)'[^']{1,300}'(?!\w)|~~[^~]{1,300}~~/g, " _ "],
  [/[✅✓✔☑🟢]|:white_check_mark:/gu, " ✓ "],
  [/[❌✗✘✖🔴]|:x:/gu, " ✗ "],
  [/\b(?:can['’]t|won['’]t(?! (?:compile|build)))/g, "cannot"],
  [/\bwon['’]t|n['’]t\b/g, " not"],
  [/['’]ll\b/g, " will"],
  [/\blet['’]s\b/g, "let us"],
  [/['’](?:s|re|ve|m|d)\b/g, ""],
  // A script's name: "test:unit".
  [/(?<![\w:./-])(test|lint|typecheck|tsc|build):(?!pass|fail|ok\b|green|clean)[a-z][\w:-]{0,40}/g, "$1"],
  // What Gradle and Maven print after any task.
  [/(?<=: {1,3})build (?=success|fail)/g, ""],
  [/[—–→]|\s--?>?\s|=>/g, " : "],
  [/(?<=[a-z]{3})\/(?=(?:lint|tests?|build|typecheck)(?![\w/.]))/g, " and "],
];
const TOKEN = /[\p{L}\d_]+(?:(?:[-./]|(?<=\d),(?=\d)|:(?=[a-z]))[\p{L}\d_]+){0,20}%?|[✓✗,;:()&+]/gu;

export function wordsOf(sentence: string): Word[] {
  let text = sentence.toLowerCase().replace(/`([^`]{1,300})`/g, (_, code: string) => ` ${spoken(code)} `);
  for (const [pattern, plain] of SPELLINGS) text = text.replace(pattern, plain);
  text = text.replace(/\b(\d{1,9})(?: ?\/ ?| (?:out )?of (?:the )?)(\d{1,9})\b/g, fraction);
  const tokens = (text.match(TOKEN) ?? []).map((token) =>
    /^\d+\/\d+$/.test(token) ? "most" : token.replace(/^_{1,2}([a-z]+)|(?<=[a-z])_{1,2}$/g, "$1"),
  );
  return lookUp(tokens.join(" ")).filter(({ role }) => role);
}
