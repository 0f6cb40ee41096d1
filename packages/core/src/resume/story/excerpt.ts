import { clip, oneLine, plainText } from "../../base/text/safe.ts";

// A long text is cut by whole sentences. There is no model to ask which matter, so they are told by their words.

const RULE =
  /n['’]?t\b(?<=\b(?:do|should|must|ca|wo)n['’]?t)|\b(?:do not|never|always|must|only|avoid|instead|rather|make sure|ensure|leave|keep|stick to|no need|without|except|remember|prefer|should|important|not)\b|^no\b|\b(?:nunca|siempre|jamais|toujours|nicht|niemals|immer|não|ne \S+ pas)\b|不要|不能|必须|别|ないで|(?:^|\s)(?:не|только|всегда|никогда)\s/i;
/** Pasted logs and code are full of "must" and "not". */
const PASTED = /[{}<>|=;\\]|^\s*(?:at |\d+[:|]|[+@$])|\b(?:error|warning|failed)\b:/i;
const MAX_SEEN = 20_000;

export function sentencesOf(text: string): string[] {
  const seen = text.length > 2 * MAX_SEEN ? `${text.slice(0, MAX_SEEN)}\n${text.slice(-MAX_SEEN)}` : text;
  return plainText(seen)
    .split(/\n|(?<=[^\d\s][.!?])\s+|(?<=[。！？])/)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter(Boolean);
}

const isRule = (sentence: string): boolean => sentence.length < 400 && RULE.test(sentence) && !PASTED.test(sentence);

/** The sentences in which the user says what must or must not be done. */
export const rulesIn = (text: string): string[] => sentencesOf(text).filter((one) => isRule(one) && !one.endsWith("?"));

/** Both ends of a sentence, in whole words where it has any. */
function withoutMiddle(text: string, max: number): string {
  const start = clip(text, Math.ceil(max * 0.7)).replace(/ \S{1,20}…$/, " …");
  return `${start} ${oneLine(text.slice(-Math.floor(max * 0.3))).replace(/^\S{1,20} /, "")}`;
}

/** The best sentences that fit, in their order, with a mark for each gap. */
function best(sentences: string[], max: number, worth: (sentence: string, at: number) => number): string {
  const whole = sentences.join(" ");
  if (whole.length <= max * 1.1) return whole;
  const ranked = sentences.map((text, at) => ({ text, at, worth: worth(text, at) })).sort((a, b) => b.worth - a.worth);
  const kept: { text: string; at: number }[] = [];
  let left = max;
  for (const { text, at } of ranked) {
    const room = Math.min(left, Math.max(200, max * 0.7));
    if (left < 24 || (text.length > room && room < Math.min(100, max)) || kept.some((one) => one.text === text))
      continue;
    const piece = text.length <= room ? text : withoutMiddle(text, room);
    kept.push({ text: piece, at });
    left -= piece.length + 2;
  }
  kept.sort((a, b) => a.at - b.at);
  const joined = kept.map(({ text, at }, i) => (at > (kept[i - 1]?.at ?? -1) + 1 ? `… ${text}` : text)).join(" ");
  return kept.at(-1)?.at === sentences.length - 1 ? joined : `${joined} …`;
}

/** The user's words, verbatim. A long prompt keeps its start, its end and its rules. */
export function ofUser(text: string, max: number): string {
  const sentences = sentencesOf(text);
  return best(sentences, max, (sentence, at) => {
    const fromEnd = sentences.length - 1 - at;
    const place = Math.max(4 / (1 + at / 2), 3 / (1 + fromEnd));
    return place + (isRule(sentence) ? 2 : 0) - (PASTED.test(sentence) ? 1 : 0);
  });
}

/** Markdown's ornaments and code blocks cost room, and a successor can read the code. */
const withoutOrnament = (text: string): string =>
  text
    .replace(/^ *```[\s\S]*?^ *```/gm, (block) => (block.length > 160 ? "" : block.replace(/```\w*/g, "")))
    .replace(/\[([^\]\n]{1,200})\]\((?!http)[^)\n]{1,400}\)/g, "$1")
    .replace(/^ *#{1,6} +(.*?):? *$/gm, "$1:")
    .replace(/^[ |:=─━-]+$|\*\*|`/gm, "")
    .replace(/^ *\| *(.*?) *\| *$/gm, "$1;")
    .replace(/^ *[-*•] +(.*?)([.:;!?]?) *$/gm, (_, item, end) => `${item}${end || ";"}`);

/** An agent's message. It opens with its result, and ends with its question or its next step. The options that a `reply` picks stay. */
export function ofAgent(text: string, max: number, endFirst = false, reply = ""): string {
  const picked: string[] = reply.slice(0, 80).match(/\b[1-9]\b/g) ?? [];
  const sentences: string[] = [];
  // A heading says nothing without the sentence that follows it.
  for (const sentence of sentencesOf(withoutOrnament(text.slice(0, 4 * MAX_SEEN))))
    sentences.push(sentences.at(-1)?.endsWith(":") ? `${sentences.pop()} ${sentence}` : sentence);
  return best(sentences, max, (sentence, at) => {
    const fromEnd = sentences.length - 1 - at;
    const place = endFirst
      ? Math.max(2 / (1 + at), 5 / (1 + fromEnd / 3))
      : Math.max(4 / (1 + at / 3), 2.5 / (1 + fromEnd));
    const [, option] = /(?:^|: |Option )([1-9])[.):]/.exec(sentence) ?? [];
    if (option && picked.includes(option)) return 6 + at / sentences.length;
    return place + (sentence.endsWith("?") || /^[^.]{3,60}: /.test(sentence) ? 1 : 0);
  });
}
