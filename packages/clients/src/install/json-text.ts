import { appendJson, jsonNode, setJson } from "@agentpack/core/internal/json-edit";
import { getNodeValue, type JSONPath, type Node, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { Unreadable } from "./parts.ts";

// A client's settings are not ours to mend, so whatever is not as expected is refused before core's editor sees it.

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = [];
  parse(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return jsonNode(text, path);
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Unreadable(`is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

function requireKind(text: string, path: string[], kind: "object" | "list"): void {
  const node = nodeAt(text, path);
  if (node && node.type !== (kind === "list" ? "array" : kind)) {
    throw new Unreadable(`has no ${kind} at ${path.join(".") || "its top"}`);
  }
  if (!node && path.length > 0) requireKind(text, path.slice(0, -1), "object");
}

export function setValue(text: string, path: string[], value: unknown): string {
  requireKind(text, path.slice(0, -1), "object");
  return setJson(text, path, { spread: value });
}

export function appendItem(text: string, path: string[], item: unknown): string {
  requireKind(text, path, "list");
  return appendJson(text, path, { spread: item });
}
