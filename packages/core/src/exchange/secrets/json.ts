import type { Detector, SecretKind } from "../../base/redaction/redactor.ts";
import { MARKER } from "../../base/redaction/span.ts";
import { tryJson } from "../../base/text/json.ts";

/** Today's rules with the pack's settings, and the built-in ones alone. */
export interface Rules {
  all: Detector;
  builtIn: Detector;
}

export type Path = (string | number)[];

export interface Cleaned {
  text: string;
  kinds: SecretKind[];
}

/** Where in a JSON text the reading stands. No token spans two lines, so it can go on in the lines that follow. */
export interface JsonPlace {
  path: Path;
  expectsName: boolean;
  /** The name or flag before the next value, where that tells of a secret. */
  lead: string;
}

export const jsonStart = (): JsonPlace => ({ path: [], expectsName: false, lead: "" });

interface JsonOptions {
  rules: Rules;
  /** Is moved on to the text's end. */
  place?: JsonPlace;
  /** Cleans one string value. */
  value(text: string, path: Path): Cleaned;
  /** Hears of each change, with its offset in the old text. */
  found(at: number, path: Path, kind: SecretKind): void;
}

// A string's closing quote is optional, so that a torn one is passed once and not from each quote in it.
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?\d[\d.eE+-]*|[{}[\],]/g;
const TELLING = /pass|pwd|secret|token|.key|credential|auth|_pat|cookie/i;
const FLAG = /^--[\w-]+$/;

export function cleanWith({ redact, locate }: Detector, text: string): Cleaned {
  const clean = redact(text);
  return { text: clean, kinds: clean === text ? [] : [...new Set(locate(text).map(({ kind }) => kind))] };
}

/** What a value is for standing after its name or flag, as in `"password": "…"`, though it tells nothing alone. */
function kindInPlace({ builtIn }: Rules, lead: string, token: string): SecretKind | undefined {
  const span = builtIn.locate(lead + token).find(({ start }) => start >= lead.length);
  return span && builtIn.locate(token).length === 0 ? span.kind : undefined;
}

/** Redacts the names and values of a JSON text, also a damaged one. Layout, numbers and other escapes stay as written. */
export function cleanJson(json: string, { rules, value, found, place = jsonStart() }: JsonOptions): string {
  const { path } = place;

  function cleanToken(token: string, text: string, at: number): string {
    const isText = token.startsWith('"');
    let clean: Cleaned = { text, kinds: [] };
    if (place.expectsName) {
      // A user's pattern that fits a field's name must not change the shape of records.
      clean = cleanWith(rules.builtIn, text);
      path[path.length - 1] = clean.text;
    } else {
      if (isText) clean = value(text, path);
      const kind = place.lead && kindInPlace(rules, place.lead, isText ? JSON.stringify(clean.text) : token);
      if (kind) clean = { text: MARKER, kinds: [...new Set([...clean.kinds, kind])] };
    }
    if (place.expectsName) place.lead = TELLING.test(text) ? `${token}: ` : "";
    else place.lead = typeof path.at(-1) === "number" && FLAG.test(text) ? `${token}, ` : "";
    place.expectsName = false;
    for (const kind of clean.kinds) found(at, path, kind);
    return clean.text === text ? token : JSON.stringify(clean.text);
  }

  function take(token: string, at: number): string {
    const last = path.at(-1);
    if (token === ",") {
      if (typeof last === "number") path[path.length - 1] = last + 1;
      place.expectsName = typeof last === "string";
    } else if ("{}[]".includes(token)) {
      if (token === "{" || token === "[") path.push(token === "{" ? "" : 0);
      else path.pop();
      place.expectsName = token === "{";
      place.lead = "";
    } else {
      const text = token.startsWith('"') ? tryJson(token) : token;
      if (typeof text === "string") return cleanToken(token, text, at);
    }
    return token;
  }

  // `replace` would list every token before it hands on the first.
  let [clean, copied] = ["", 0];
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const taken = take(token, index);
    if (taken === token) continue;
    clean += json.slice(copied, index) + taken;
    copied = index + token.length;
  }
  return clean + json.slice(copied);
}
