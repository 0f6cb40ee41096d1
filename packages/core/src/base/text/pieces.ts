/** Cuts at a line or a space where there is one, and never inside a character. */
export function piecesOf(text: string, most: number): string[] {
  const cut: string[] = [];
  let start = 0;
  while (text.length - start > most) {
    const window = text.slice(start, start + most);
    const gap = [window.lastIndexOf("\n"), window.lastIndexOf(" ")].find((at) => at > most / 2);
    const length = gap ?? most - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
    cut.push(window.slice(0, length));
    start += length;
  }
  return [...cut, text.slice(start)].map((piece) => piece.trim()).filter(Boolean);
}
