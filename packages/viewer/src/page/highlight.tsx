import { common, createLowlight } from "lowlight";
import type { JSX } from "preact";

/** In characters. Some grammars take quadratic time. */
const MAX_HIGHLIGHTED = 30_000;

let lowlight: ReturnType<typeof createLowlight> | undefined;

type Node = ReturnType<NonNullable<typeof lowlight>["highlight"]>["children"][number];

/** Lines of code, coloured by the language that the path's ending names. The library gives a tree, so text stays text. */
export function highlighted(path: string, lines: string[]): (JSX.Element | string)[][] {
  lowlight ??= createLowlight(common);
  const [language = "", code] = [path.split(/[./]/).at(-1)?.toLowerCase(), lines.join("\n")];
  if (code.length > MAX_HIGHLIGHTED || !lowlight.registered(language)) return lines.map((line) => [line]);
  const rows: (JSX.Element | string)[][] = [[]];
  function take(node: Node, kind?: string): void {
    if (node.type === "element")
      for (const child of node.children) take(child, [node.properties.className].flat().join(" "));
    if (node.type !== "text") return;
    for (const [at, text] of node.value.split("\n").entries()) {
      if (at > 0) rows.push([]);
      rows.at(-1)?.push(kind ? <span class={kind}>{text}</span> : text);
    }
  }
  for (const node of lowlight.highlight(language, code).children) take(node);
  return rows;
}
