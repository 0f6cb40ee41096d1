import type { Rule } from "./span.ts";

const FENCE = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const LONGEST_KEY = 32_768;
/** A line of a key, which may stand behind a log prefix or a diff's sign. */
const BODY = /[A-Za-z0-9+/]{32}|^\W{0,16}(?:[A-Za-z0-9+/=]{1,32}\W{0,4}$|(?:Proc-Type|DEK-Info|Version|Comment):)/;
const SAME_LINE = /(?:\\+[nr]|[A-Za-z0-9+/=]+| (?=[A-Za-z0-9+/]{16})){0,2000}/y;

/** The length of the lines of key material with which `lines` begins, their breaks included. */
function bodyLength(lines: string[]): number {
  let length = 0;
  let seen = 0;
  for (const line of lines) {
    seen += line.length + 1;
    if (BODY.test(line)) length = seen;
    else if (line.trim()) break;
  }
  return length;
}

/** How far the key reaches into the text after an opening fence that nothing closes. */
function openLength(after: string): number {
  const [first = "", ...rest] = after.split("\n");
  const below = bodyLength(rest);
  if (below > 0) return first.length + below;
  SAME_LINE.lastIndex = 0;
  return SAME_LINE.exec(first)?.[0].length ?? 0;
}

/** PEM, OpenSSH and PGP private keys, also those whose first or last lines were cut off. */
export const privateKeys: Rule = {
  hints: ["private key"],
  find(text, found) {
    const fences = [...text.matchAll(FENCE)];
    let done = 0;
    for (const [i, fence] of fences.entries()) {
      if (fence.index < done) continue;
      const end = fence.index + fence[0].length;
      const next = fences[i + 1];
      if (fence[1] === "END") {
        const [last = "", ...above] = text.slice(done, fence.index).split("\n").reverse();
        const length = bodyLength(above);
        if (length > 0 || BODY.test(last)) found(fence.index - last.length - length, end);
        done = end;
      } else if (next?.[1] === "END" && next.index - end < LONGEST_KEY) {
        done = next.index + next[0].length;
        found(fence.index, done);
      } else {
        done = end + openLength(text.slice(end, next?.index));
        if (done > end) found(fence.index, done);
      }
    }
  },
};
