import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { explainIssue } from "../../base/input/parse.ts";
import { tryJson } from "../../base/text/json.ts";
import { suggest } from "../../base/text/nearest.ts";
import { oneLine } from "../../base/text/safe.ts";
import { type Key, keysUnder } from "../../model/config-keys.ts";

const wrong = (key: Key, problem: string, hint: string) =>
  new AgentpackError("usage", `"${oneLine(key.name, 60)}" ${problem}.`, `${hint} Nothing was written.`);

function itemsOf(key: Key, word: string): unknown[] {
  const json = tryJson(word);
  if (v.is(v.array(v.string()), json)) return json;
  // Brackets, quotes and commas are all part of a regular expression.
  if (key.name === "redactPatterns") return word ? [word] : [];
  if (/^\[\s*["']/.test(word)) throw wrong(key, "was given a list that is not JSON", "Give each item as one argument.");
  // The commas of a glob such as `*.{js,ts}` divide nothing.
  return word.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || []);
}

const UNITS: Record<string, number> = { b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

const numberOf = (word: string): unknown => tryJson(word.replace(/[,_](?=\d{3}(?!\d))/g, "")) ?? word;

function bytesOf(key: Key, text: string): unknown {
  const [, amount = "", unit = ""] = /^(.*?)\s*([a-z]*)$/s.exec(text.trim().toLowerCase()) ?? [];
  const [number, factor] = [numberOf(amount), Object.hasOwn(UNITS, unit) ? UNITS[unit] : undefined];
  if (typeof number === "number" && !unit) return number;
  if (typeof number === "number" && factor) return Math.round(number * factor);
  throw wrong(key, "must be a size", "Give bytes, or a number with kB, MB, GB, KiB, MiB or GiB.");
}

function read(key: Key, words: string[]): unknown {
  if (key.kind === "array") return words.flatMap((word) => itemsOf(key, word));
  if (key.kind === "object") {
    const names = keysUnder(key).map(({ name }) => name);
    throw wrong(key, "is a group of settings", `Set one of: ${names.join(", ")}.`);
  }
  if (key.name.endsWith("Bytes") && key.kind === "number") return bytesOf(key, words.join(" "));
  const [word = ""] = words;
  if (words.length > 1) throw wrong(key, "takes one value", "Put text with spaces in quotes.");
  if (key.kind === "string") return word;
  if (key.kind === "boolean") return tryJson(word.toLowerCase()) ?? word;
  if (key.kind === "number") return numberOf(word);
  const json = tryJson(word);
  if (typeof json === "object" && !(key.kind === "record" && Array.isArray(json))) return json;
  throw wrong(key, "must be a JSON object", `Example: '{"name": "value"}'.`);
}

/** The valid value that typed words stand for. */
export function typedValue(key: Key, words: string[]): unknown {
  const result = v.safeParse(key.schema, read(key, words), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const choices = issue.type === "picklist" ? issue.expected?.match(/[\w-]+/g) : null;
  throw wrong(key, explainIssue(issue), choices ? suggest(String(issue.input), choices) : "Correct that value.");
}
