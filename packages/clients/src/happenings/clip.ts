/** A slice keeps its whole source alive in V8, and a copy does not. */
const detached = (text: string): string => Buffer.from(text).toString();

/** The start and the end of a long text. Cuts fall between lines or words, so that redaction sees no half of a token. */
export function clip(text: string, head: number, tail: number): string {
  if (text.length <= head + tail) return detached(text);
  const start = text.slice(0, head);
  const end = text.slice(-tail);
  const stop = start.lastIndexOf(start.includes("\n", head / 2) ? "\n" : " ");
  const resume = end.indexOf(end.slice(0, tail / 2).includes("\n") ? "\n" : " ");
  return detached(`${start.slice(0, Math.max(stop, 0))}\n[…]\n${resume < 0 ? "" : end.slice(resume + 1)}`);
}
