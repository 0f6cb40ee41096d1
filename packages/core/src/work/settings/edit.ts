import { createScanner, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbouring lines, and moves or drops their comments.

/** The parser knows no BOM or no-break space. Spaces in their place keep every offset. */
const parsable = (text: string): string => text.replace(/^[ \t\u00A0\uFEFF]+/gm, (indent) => " ".repeat(indent.length));

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, from: number, to: number, put = ""): string => text.slice(0, from) + put + text.slice(to);

/** The object that a valid settings file holds. */
export const settingsTree = (text: string): Node => parseTree(parsable(text), [], { allowTrailingComma: true }) as Node;

/** The properties with this name. The last is the one that counts. */
export const propertiesNamed = (object: Node, name: string): Node[] =>
  object.children?.filter(({ children }) => children?.[0]?.value === name) ?? [];

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(parsable(text), true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : null;
}

/** The indentation before an offset, or null if something else precedes it on its line. */
const indentAt = (text: string, offset: number): string | null =>
  /[\r\n]([ \t\u00A0]*)$/.exec(text.slice(0, offset))?.[1] ?? null;

export const replaceNode = (text: string, node: Node, json: string): string =>
  splice(text, node.offset, endOf(node), json);

/** Adds a last member to an object or array, laid out like its neighbours. */
export function appendMember(text: string, parent: Node, member: string): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const trailing = last && commaAfter(text, last) !== null ? "," : "";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const closing = indentAt(text, close);
  const own = parent.parent ? indentAt(text, parent.parent.offset) : null;

  let added: string;
  if (closing !== null) {
    added = splice(text, end, end, eol + ((last && indentAt(text, last.offset)) ?? closing + step) + member + trailing);
  } else if (!last && own !== null) added = splice(text, end, close, eol + own + step + member + eol + own);
  else added = splice(text, close, close, (last && end === close ? " " : "") + member + trailing);
  return last && !trailing ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Removes a member and its comma, and its line if nothing else is on it. Comments around it stay. */
export function removeMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const earlier = own === null && previous ? commaAfter(text, previous) : null;
  const cut = splice(own === null ? text : splice(text, own, own + 1), member.offset, endOf(member));
  const indent = indentAt(cut, member.offset);
  const rest = /^[ \t]*(?:\r\n?|\n)/.exec(cut.slice(member.offset))?.[0];
  const tidy = indent !== null && rest ? splice(cut, member.offset - indent.length, member.offset + rest.length) : cut;
  return earlier === null ? tidy : splice(tidy, earlier, earlier + 1);
}
