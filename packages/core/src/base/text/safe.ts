// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const ESCAPES = /\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-Z]|[=>78cM])/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const LONE_SURROGATE = /\p{Surrogate}/gu;

export const wellFormed = (text: string): string => text.replace(LONE_SURROGATE, "\uFFFD");

/** Stored text that cannot move a terminal's cursor or reorder what stands around it. Tabs and line breaks stay. */
export function plainText(text: string): string {
  return wellFormed(
    text
      .replace(ESCAPES, "")
      .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
      .replace(CONTROLS, ""),
  );
}

/** `plainText` on one line, so that it cannot pose as a line of ours. At most `max` UTF-16 units long. */
export function oneLine(text: string, max: number = Number.POSITIVE_INFINITY): string {
  const lines = plainText(text).split("\n");
  return clip(
    lines
      .map((line) => line.trim())
      .filter(Boolean)
      .join(" "),
    max,
  );
}

const JOINS_PREVIOUS = /^(?:\p{M}|\p{Emoji_Modifier}|\u200d|[\udc00-\udfff])/u;

/** Shortens text to `max` UTF-16 units with an ellipsis, never inside a character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  let end = Math.max(0, max - 1);
  while (end > 0 && (JOINS_PREVIOUS.test(text.slice(end, end + 2)) || text[end - 1] === "\u200d")) end--;
  const flags = /\p{Regional_Indicator}*$/u.exec(text.slice(Math.max(0, end - 64), end))?.[0] ?? "";
  if (flags.length % 4 === 2) end -= 2;
  return `${text.slice(0, end).trimEnd()}…`;
}

/** Shortens text to about `max` UTF-16 units by its middle, and says how much is missing there. */
export function clipMiddle(text: string, max: number, cutBefore = 0): string {
  if (text.length <= max) return text;
  const half = Math.max(0, (max - 40) >> 1);
  return wellFormed(
    `${text.slice(0, half)} [… ${cutBefore + text.length - 2 * half} characters cut …] ${text.slice(-half)}`,
  );
}
