import { createScanner, type JSONPath, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbouring lines, and moves or drops their comments.

/** The parser knows no BOM or no-break space. Spaces in their place keep every offset. */
const parsable = (text: string): string => text.replace(/^[ \t\u00A0\uFEFF]+/gm, (indent) => " ".repeat(indent.length));

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, from: number, to: number, put = ""): string => text.slice(0, from) + put + text.slice(to);
const eolOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";
const stepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const lineIndent = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** The indentation before an offset, or null if something else precedes it on its line. */
const indentAt = (text: string, offset: number): string | null =>
  /[\r\n]([ \t\u00A0]*)$/.exec(text.slice(0, offset))?.[1] ?? null;

/** The value at a path in well-formed JSON with comments. Of a key that was written twice, the last counts. */
export const jsonNode = (text: string, path: JSONPath): Node | undefined =>
  path.reduce<Node | undefined>(
    (node, step) => {
      if (node?.type === "array" && typeof step === "number") return node.children?.[step];
      const members = node?.type === "object" ? node.children : [];
      return members?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
    },
    parseTree(parsable(text), [], { allowTrailingComma: true }),
  );

/** The text of the value at a path. */
export function jsonSource(text: string, path: JSONPath): string | undefined {
  const node = jsonNode(text, path);
  return node && text.slice(node.offset, endOf(node));
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(parsable(text), true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : null;
}

/** JSON text, which goes in as it is, or a value, which is spread over lines in the file's own style. */
type NewJson = string | { spread: unknown };

const written = (text: string, json: NewJson, indent: string): string =>
  typeof json === "string"
    ? json
    : JSON.stringify(json.spread, null, stepOf(text)).replaceAll("\n", eolOf(text) + indent);

/** Adds a last member to an object or array, laid out like its neighbours. */
function append(text: string, parent: Node, label: string, json: NewJson): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const trailing = last && commaAfter(text, last) !== null ? "," : "";
  const outer = lineIndent(text, parent.offset);
  const indent = (last && indentAt(text, last.offset)) ?? outer + stepOf(text);
  const member = label + written(text, json, indent) + trailing;
  const opens = label && !last && parent.parent && indentAt(text, parent.parent.offset) !== null;

  let added: string;
  if (indentAt(text, close) !== null) added = splice(text, end, end, eolOf(text) + indent + member);
  else if (opens || typeof json !== "string") {
    added = splice(text, end, close, eolOf(text) + indent + member + eolOf(text) + outer);
  } else added = splice(text, end, end, (last ? " " : "") + member);
  return last && !trailing ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Puts a value at a path, with the objects that lead to it. Whatever stands where one of them should be is replaced. */
export function setJson(text: string, path: string[], json: NewJson): string {
  const node = jsonNode(text, path);
  if (node) return splice(text, node.offset, endOf(node), written(text, json, lineIndent(text, node.offset)));
  const [key, above] = [path.at(-1), path.slice(0, -1)];
  if (key === undefined) {
    return text + (/[^\n\uFEFF]$/.test(text) ? eolOf(text) : "") + written(text, json, "") + eolOf(text);
  }
  const [parent, label] = [jsonNode(text, above), `${JSON.stringify(key)}: `];
  if (parent?.type === "object") return append(text, parent, label, json);
  return setJson(text, above, typeof json === "string" ? `{ ${label}${json} }` : { spread: { [key]: json.spread } });
}

/** Adds a last item to the list at a path, or makes that list. */
export function appendJson(text: string, path: string[], json: NewJson): string {
  const list = jsonNode(text, path);
  if (list?.type === "array") return append(text, list, "", json);
  return setJson(text, path, typeof json === "string" ? `[${json}]` : { spread: [json.spread] });
}

/** Removes a member and its comma, and its line if nothing else is on it. A key that was written twice goes twice. */
export function removeJson(text: string, path: JSONPath): string {
  const value = jsonNode(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  const siblings = member?.parent?.children;
  if (!member || !siblings) return text;
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  let before = text.slice(0, member.offset);
  let after = (own === null ? text : splice(text, own, own + 1)).slice(endOf(member));
  const ownLine = /(?:\r\n?|\n)[ \t\u00A0]*$/.exec(before);
  if (ownLine && /^[ \t]*[\r\n]/.test(after)) before = before.slice(0, ownLine.index);
  else if (previous && !ownLine) before = before.replace(/[ \t]+$/, "");
  else after = after.replace(/^[ \t]+/, "");
  const dangling = own === null && previous ? commaAfter(text, previous) : null;
  const cut = dangling === null ? before + after : splice(before + after, dangling, dangling + 1);
  return member === value ? cut : removeJson(cut, path);
}
