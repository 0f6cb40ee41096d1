import type { Node } from "jsonc-parser";
import { appendMember, propertiesNamed, removeMember, replaceNode, settingsTree } from "./edit.ts";

const nested = (path: string[], json: string): string =>
  path.reduceRight((inner, name) => `{ ${JSON.stringify(name)}: ${inner} }`, json);

/** The settings' text with a value at a path. Whatever stands where a group should be is replaced. */
export function withValue(text: string, path: string[], value: unknown): string {
  const json = Array.isArray(value)
    ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]`
    : JSON.stringify(value);
  let node = settingsTree(text);
  for (const [depth, name] of path.entries()) {
    if (node.type !== "object") return replaceNode(text, node, nested(path.slice(depth), json));
    const next = propertiesNamed(node, name).at(-1)?.children?.[1];
    if (!next) return appendMember(text, node, `${JSON.stringify(name)}: ${nested(path.slice(depth + 1), json)}`);
    node = next;
  }
  return replaceNode(text, node, json);
}

/** The settings' text without a path. A key that was written twice goes twice. */
export function withoutValue(text: string, path: string[]): string {
  let node: Node | undefined = settingsTree(text);
  for (const name of path) {
    node = propertiesNamed(node, name).at(-1)?.children?.[1];
    if (node?.type !== "object") break;
  }
  return node?.parent ? withoutValue(removeMember(text, node.parent), path) : text;
}
