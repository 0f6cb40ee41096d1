import { createScanner, type Node } from "jsonc-parser";

// The parser's own `modify` reformats the lines near an edit and drops comments, so settings are edited as text.

export const endOf = (node: Node): number => node.offset + node.length;

export const splice = (text: string, from: number, to: number, put = ""): string =>
  text.slice(0, from) + put + text.slice(to);

export function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : null;
}

/** Takes out a value, with its key and one comma. `join` decides about the white space that it leaves. */
export function withoutMember(
  text: string,
  value: Node | undefined,
  join: (before: string, after: string, hadComma: boolean) => string,
): string {
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node?.parent) return text;
  const siblings = node.parent.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const own = commaAfter(text, node);
  const after = (own === null ? text : splice(text, own, own + 1)).slice(endOf(node));
  const cut = join(text.slice(0, node.offset), after, own !== null);
  const dangling = own === null && previous ? commaAfter(text, previous) : null;
  return dangling === null ? cut : splice(cut, dangling, dangling + 1);
}
