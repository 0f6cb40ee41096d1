import { AgentpackError } from "../error.ts";

// Only hand-edited files need the tolerant parser.
const tolerant = () => import("jsonc-parser");

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

/** The value of strict JSON. Undefined for any other text. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Parses JSON as people edit it, with comments or trailing commas. The error names the file, line and field. */
export async function parseJson(text: string, file: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    const { parse, getLocation, printParseErrorCode } = await tolerant();
    const errors: import("jsonc-parser").ParseError[] = [];
    // Word processors and web pages leave no-break spaces where spaces were.
    const body = text.replace(/^\uFEFF/, "").replace(/^[ \t\u00A0]+/gm, " ");
    const value: unknown = parse(body, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (!error) return value;
    const field = getLocation(body, error.offset).path.filter((part) => part !== "");
    const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new AgentpackError(
      "invalid-json",
      `${file}, line ${lineAt(body, error.offset)}${field.length ? `, at "${field.join(".")}"` : ""}: ${problem.toLowerCase()}.`,
      "Correct that line and try again.",
    );
  }
}

/** The line on which a field stands, or that of the nearest enclosing field that exists. */
export async function lineOfField(text: string, path: (string | number)[]): Promise<number> {
  const { parseTree, findNodeAtLocation } = await tolerant();
  const tree = parseTree(text, [], { allowTrailingComma: true });
  for (let depth = path.length; tree && depth > 0; depth--) {
    const node = findNodeAtLocation(tree, path.slice(0, depth));
    if (node) return lineAt(text, node.offset);
  }
  return 1;
}
