import { createRedactor } from "@agentpack/core";
import { entriesOf, isToml, stringsOf, valueAt } from "./settings.ts";
import { TOML_TEXT } from "./toml-edit.ts";

const HIDDEN = "[REDACTED]";
const JSON_TEXT = /"(?:\\.|[^"\\])*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;
const ANNOUNCES_SECRET = /^(?:-[Hkptu]|--?[\w-]*(?:key|token|secret|pass|auth|header|cred|pat\b)[\w-]*|bearer|basic)$/i;
const OPAQUE = /(?<![\w+-])(?=[\w+-]*\d)(?=[\w+-]*[a-z])[\w+-]{24,}/gi;

const redact = createRedactor({ environment: {}, names: [], patterns: [] });

function maskWord(word: string, previous: string): string {
  if (ANNOUNCES_SECRET.test(previous)) return HIDDEN;
  // Hosted servers put their keys in a URL's user, path or query.
  const url = /^([a-z][\w+.-]*:\/\/)(?:\S*@)?([^/?#\s]*)(.*)$/is.exec(word);
  if (url) return `${url[1]}${url[2]}${(url[3]?.length ?? 0) > 1 ? "/…" : ""}`;
  if (word.startsWith("{")) return HIDDEN;
  if (/^[^\s=]+=/.test(word)) return word.replace(/=.*/s, `=${HIDDEN}`);
  if (/\s/.test(word)) return maskLine(word);
  return redact(word).replace(OPAQUE, HIDDEN);
}

export const maskWords = (words: string[]): string[] => words.map((word, i) => maskWord(word, words[i - 1] ?? ""));

/** A shell line without its quotes, and without what may be a secret. */
function maskLine(line: string): string {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return maskWords(words.map((word) => word.replace(/["']/g, ""))).join(" ");
}

/** The line that `install` writes mostly looks for the command, so it is shown as what it comes to. */
export function shownHook(line: string): string {
  const [, words] = /^(?:agentpack=|echo "\\" \| Out-Null).*; exec "\$agentpack" (hook [\w -]+)$/.exec(line) ?? [];
  return words ? `agentpack ${words}` : maskLine(line);
}

export const variablesOf = (entry: unknown): [string, unknown][] =>
  ["env", "environment"].flatMap((key) => entriesOf(valueAt(entry, [key])));

export const wordsOf = (entry: unknown): string[] =>
  ["command", "args", "url", "httpUrl", "serverUrl"].flatMap((key) => stringsOf(valueAt(entry, [key])));

/** What a server runs or connects to, word by word, fit to print. */
export function shownWords(entry: unknown): string[] {
  const values = stringsOf(variablesOf(entry).map(([, value]) => value));
  return maskWords(wordsOf(entry).map((word) => (values.includes(word) ? HIDDEN : word)));
}

/** Any value or comment may be a secret, so only keys and the `harmless` strings stay. */
export function maskFile(file: string, text: string, harmless: Set<string>): string {
  const keyEnd = isToml(file) ? /^[ \t]*[=.]/ : /^\s*:/;
  return text
    .replace(isToml(file) ? TOML_TEXT : JSON_TEXT, (found, at: number) => {
      if (!/^["']/.test(found)) return found.startsWith("/*") ? "/* … */" : `${found.startsWith("#") ? "#" : "//"} …`;
      const end = at + found.length;
      return keyEnd.test(text.slice(end, end + 40)) || harmless.has(found.slice(1, -1)) ? found : '"…"';
    })
    .replace(/([:=]\s*)\d{4,}/g, "$1…");
}
