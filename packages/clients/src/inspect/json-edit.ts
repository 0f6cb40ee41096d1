import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` drops the comments beside a removed member and reformats its neighbours.

const GAP = /^(?:\s|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)*/;

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, from: number, to: number, added = ""): string =>
  text.slice(0, from) + added + text.slice(to);

function nodeAt(text: string, path: (string | number)[]): Node | undefined {
  const tree = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

function commaAfter(text: string, node: Node): number | null {
  const at = endOf(node) + (GAP.exec(text.slice(endOf(node)))?.[0].length ?? 0);
  return text[at] === "," ? at : null;
}

/** Adds a first member, which leaves every other line as it is. */
function prepend(text: string, parent: Node, member: string): string {
  const inside = parent.offset + 1;
  const first = parent.children?.[0];
  if (!first) return splice(text, inside, inside, member);
  const gap = text.slice(inside, first.offset);
  const lineBreak = /\r?\n[ \t]*$/.exec(gap)?.[0];
  if (!lineBreak) return splice(text, first.offset, first.offset, `${member}, `);
  const at = inside + (/^[ \t]*(?:\/\/[^\r\n]*)?/.exec(gap)?.[0].length ?? 0);
  return splice(text, at, at, `${lineBreak}${member},`);
}

/** The source of the value at a path. */
export function jsonSource(text: string, path: string[]): string | undefined {
  const node = nodeAt(text, path);
  return node && text.slice(node.offset, endOf(node));
}

/** Puts `source` at a path, with the objects that lead to it. */
export function setJson(text: string, path: string[], source: string): string {
  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), source);
  if (path.length === 0) return `${text}${source}\n`;
  const member = `${JSON.stringify(path.at(-1))}: ${source}`;
  const parent = nodeAt(text, path.slice(0, -1));
  return parent ? prepend(text, parent, member) : setJson(text, path.slice(0, -1), `{ ${member} }`);
}

export function addJsonItem(text: string, path: string[], item: string): string {
  const list = nodeAt(text, path);
  return list ? prepend(text, list, JSON.stringify(item)) : setJson(text, path, JSON.stringify([item]));
}

/** Takes out a member and one comma. Comments outside the member stay. */
export function removeJson(text: string, path: (string | number)[]): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const own = commaAfter(text, node);
  const rest = own === null ? text : splice(text, own, own + 1);
  const before = /\r?\n[ \t]*$/.exec(rest.slice(0, node.offset))?.[0];
  const after = /^([ \t]*)(\r?\n)?/.exec(rest.slice(endOf(node)));
  const cut =
    before && after?.[2]
      ? splice(rest, node.offset - before.length, endOf(node))
      : splice(rest, node.offset, endOf(node) + (own === null ? 0 : (after?.[1]?.length ?? 0)));
  const dangling = own === null && previous ? commaAfter(text, previous) : null;
  return dangling === null ? cut : splice(cut, dangling, dangling + 1);
}
