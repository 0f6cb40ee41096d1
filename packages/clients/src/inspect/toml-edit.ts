import { parse } from "smol-toml";
import { entriesOf } from "./settings.ts";

/** A string or a comment. */
export const TOML_TEXT: RegExp = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*/g;

/** A header, a key with its value, or a line with neither, whose path is empty. */
interface Statement {
  source: string;
  /** The source with its strings and comments blanked out. */
  code: string;
  path: string[];
  header: boolean;
}

function keysOf(value: unknown): string[] {
  const [entry] = entriesOf(value);
  return entry ? [entry[0], ...keysOf(entry[1])] : [];
}

function split(text: string): Statement[] {
  const blanked = text.replace(TOML_TEXT, (found) => (found.startsWith("#") ? " " : "_").repeat(found.length));
  const statements: Statement[] = [];
  let table: string[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: mark, index } of blanked.matchAll(/[[\]{}\n]|^\uFEFF|$/g)) {
    if (mark === "[" || mark === "{") depth++;
    else if (mark === "]" || mark === "}") depth--;
    else if (depth === 0) {
      const source = text.slice(from, index + mark.length);
      const code = blanked.slice(from, index + mark.length);
      const header = code.trimStart().startsWith("[");
      if (header) table = keysOf(parse(source));
      const key = code.includes("=") && [...table, ...keysOf(parse(`${source.slice(0, code.indexOf("="))}= 0`))];
      statements.push({ source, code, header, path: header ? table : key || [] });
      from += source.length;
    }
  }
  return statements;
}

const within = ({ path }: Statement, prefix: string[]): boolean => prefix.every((key, index) => path[index] === key);
const joined = (statements: Statement[]): string => statements.map(({ source }) => source).join("");

/** Takes out a table with its subtables. Comments on lines of their own stay. */
export const removeToml = (text: string, path: string[]): string =>
  joined(split(text).filter((statement) => !within(statement, path)));

function withEnabled({ source, code, header, path }: Statement, depth: number, field: string, newline: string): string {
  const line = (added: string) => (source.endsWith("\n") ? source + added + newline : source + newline + added);
  if (header) return line((/^[ \t]*/.exec(source)?.[0] ?? "") + field);
  if (path.length > depth) {
    const parts = code.slice(0, code.indexOf("=")).split(".");
    return line(`${source.slice(0, parts.slice(0, depth - path.length).join(".").length)}.${field}`);
  }
  const old = /(?<=[{,]\s*)enabled\s*=\s*(?:true|false)/.exec(code);
  if (old) return source.slice(0, old.index) + field + source.slice(old.index + old[0].length);
  const inside = code.indexOf("{") + 1;
  return `${source.slice(0, inside)} ${field},${source.slice(inside)}`;
}

/** Sets `enabled` in a table that has a header, is written inline or is made of dotted keys. */
export function setTomlEnabled(text: string, path: string[], enabled: boolean): string {
  const statements = split(text);
  const field = statements.find((statement) => within(statement, [...path, "enabled"]));
  const own = statements.filter((statement) => within(statement, path));
  const start = own.find((statement) => statement.path.length === path.length) ?? own[0];
  if (field) field.source = field.source.replace(/(=\s*)(?:true|false)/, `$1${enabled}`);
  else if (start)
    start.source = withEnabled(start, path.length, `enabled = ${enabled}`, /\r?\n/.exec(text)?.[0] ?? "\n");
  return joined(statements);
}
