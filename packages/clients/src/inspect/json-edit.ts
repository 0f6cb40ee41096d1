import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { endOf, splice, withoutMember } from "../json-splice.ts";

function nodeAt(text: string, path: (string | number)[]): Node | undefined {
  const tree = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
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
  return withoutMember(text, nodeAt(text, path), (before, after, hadComma) => {
    const ownLine = /\r?\n[ \t]*$/.exec(before);
    if (ownLine && /^[ \t]*\r?\n/.test(after)) return before.slice(0, ownLine.index) + after;
    return before + (hadComma ? after.replace(/^[ \t]*/, "") : after);
  });
}
