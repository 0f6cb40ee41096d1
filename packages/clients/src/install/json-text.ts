import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { commaAfter, endOf, splice, withoutMember } from "../json-splice.ts";
import { newlineOf, Unreadable } from "./parts.ts";

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    throw new Unreadable(`is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
  }
  return root && findNodeAtLocation(root, path);
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

const unitOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0] ?? "";
const render = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, unitOf(text)).replaceAll("\n", newlineOf(text) + indent);

function addChild(text: string, parent: Node, label: string, value: unknown): string {
  const newline = newlineOf(text);
  const outer = indentAt(text, parent.offset);
  const indent = outer + unitOf(text);
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const trailing = last && commaAfter(text, last) !== null;
  const tail = (trailing ? "," : "") + (text.slice(at, close).includes("\n") ? "" : newline + outer);
  const added = splice(text, at, at, newline + indent + label + render(text, value, indent) + tail);
  return last && !trailing ? splice(added, endOf(last), endOf(last), ",") : added;
}

export function setValue(text: string, path: string[], value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
  const [key, above] = [path.at(-1), path.slice(0, -1)];
  if (key === undefined) {
    return text + (/[^\n\uFEFF]$/.test(text) ? newlineOf(text) : "") + render(text, value, "") + newlineOf(text);
  }
  const parent = nodeAt(text, above);
  if (!parent) return setValue(text, above, { [key]: value });
  if (parent.type !== "object") throw new Unreadable(`has no object at ${above.join(".") || "its top"}`);
  return addChild(text, parent, `${JSON.stringify(key)}: `, value);
}

export function appendItem(text: string, path: string[], item: unknown): string {
  const list = nodeAt(text, path);
  if (!list) return setValue(text, path, [item]);
  if (list.type !== "array") throw new Unreadable(`has no list at ${path.join(".")}`);
  return addChild(text, list, "", item);
}

export function removeValue(text: string, path: JSONPath): string {
  // The line break before it may end a comment, so it goes only if another follows.
  return withoutMember(
    text,
    nodeAt(text, path),
    (before, after) => (/^\r?\n/.test(after) ? before.trimEnd() : before) + after,
  );
}
