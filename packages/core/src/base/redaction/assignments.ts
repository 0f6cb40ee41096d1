import { looksSecret, NAME_HINTS, secrecyOf } from "./names.ts";
import { isPlaceholder, MARKER, type Rule } from "./span.ts";

// The end of a name that may be secret, then an optional type and the sign, or the space after a flag.
const NAME_END =
  /((?:pass|pwd|secret|token|key|credential|_auth|_pat)[\w-]{0,24})(?:\\?["']?\]?((?:: ?&?\w{1,12} (?==))?[ \t]{0,32}(?::=|=>|\?=|=(?![=~])|:(?!:))[ \t]{0,32})|[ \t]{1,8}|", ?(?="))/gi;
const NAME_START = /[\w-]/;
const OPENING = /[bru]?(\\?["']|`)/y;
/** A value is judged by this much of it, so that rejecting one costs a bounded time. */
const BARE = /[^\s"'`]{1,160}/y;
const CODE =
  /^(?:[[({<>|=&*!-]*$|[[({=]|[&*!]{0,2}[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([]|<[A-Za-z]))/;
const MEMBER = /^[&*!]{0,2}[A-Za-z_$][A-Za-z_$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+!?$/;
const IDENTIFIER = /^[&*!@]{0,2}[A-Za-z_$][A-Za-z_$-]*(?:8|16|32|64|256)?[?!.:]?$/;
const TYPE_OR_PROSE =
  /^(?:str|string|text|bytes|number|int|bool|boolean|any|unknown|required|optional|missing|invalid|expired|empty|yes|no|not|flags?|options?|arguments?|values?|instead|when|which|with|without|from|then|must|should|does|takes|works|because|before|after)[.:]?$/i;
const TYPE_WORD =
  /^(?:object|never|void|symbol|bigint|buffer|integer|float|double|long|usize|char|varchar|bytea|blob|uuid|option|maybe|data|hash|array|list|dict|record|field|column|input|redacted|hidden|masked)$/i;
/** `Uint8Array`, `OAuth2Token`, `bytes32`: a name whose digits belong to a technical term. */
const NUMBERED_TYPE =
  /^[&*]?(?:[A-Z][a-z]+){0,4}?(?:[Uu]?[Ii]nt|[Ff]loat|[Bb]ytes?|Base|O?Auth|S(?:ha|HA)|U(?:tf|TF)|A(?:es|ES)|R(?:sa|SA)|Ed|Secp|Argon|Pbkdf|Pkcs|Vec|[HUVX]|[uif])\d{1,5}(?:[A-Z][a-z]+){0,4}[?!]?$/;
const DECLARED = /(?:\b(?:const|let|var|val|final|mut|local|[Ss]tring|auto) |\b(?:self|this|cls)\.|[$@>])$/;

interface Assignment {
  name: string;
  strong: boolean;
  /** The sign with the spaces around it. Undefined for a flag and its value. */
  sign: string | undefined;
  /** What stands just before the name. */
  before: string;
}

/** Where a quoted value ends: at its closing quote, or else with its line. */
function closing(text: string, from: number, quote: string): number {
  let at = from;
  while (at < text.length && text[at] !== "\n" && !text.startsWith(quote, at)) at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

function quotedIsSecret(value: string, { strong }: Assignment): boolean {
  // In `"password: " + typed`, the quote closes a string.
  if (/^(?:\s|[,;)\]}](?:\s|$|[,;)"])|\+\w+\+$)/.test(value) || isPlaceholder(value)) return false;
  return strong || looksSecret(value);
}

/** Unquoted, only its setting tells a secret from a variable, a type or the next word of a sentence. */
function bareIsSecret(value: string, after: string, { name, strong, sign, before }: Assignment): boolean {
  if (isPlaceholder(value) || value.startsWith(MARKER) || TYPE_OR_PROSE.test(value)) return false;
  const shell = sign === "=" && (name.startsWith("-") || name === name.toUpperCase());
  if (shell && strong) return !/^(?:\d{1,3}$|process\.env|os\.|\w+\((?:\w*$|\)))/.test(value);
  if (CODE.test(value) || MEMBER.test(value) || /^\d{1,3}$/.test(value)) return false;
  if (sign === undefined) return !/^[-<>|&]/.test(value) && (value.length > 4 || !IDENTIFIER.test(value));
  if (sign.trim() === ":" && NUMBERED_TYPE.test(value)) return false;
  if (!strong) return looksSecret(value) || (shell && value.length >= 6);
  if (sign.trim() === ":" && /^[A-Za-z]+\|[A-Za-z|]+$/.test(value)) return false;
  if (!IDENTIFIER.test(value) || looksSecret(value)) return value.length > 2;
  if (sign === "=") return !/^[,)]/.test(after) && value !== name;
  // YAML or INI, where one plain word is all that is left of the line. Variables and types are named for what they hold.
  if (!/^[:=]$/.test(sign.trim()) || DECLARED.test(before) || !/^(?:[ \t]*(?:\r?\n|\\n|$)|[ \t]+[#;])/.test(after))
    return false;
  const named = /^(?:pass(?:word|wd|phrase)|secret|token|credentials?)$/i.test(value) || value === name;
  return /^[A-Za-z][a-z-]{4,}$/.test(value) && !named && !TYPE_WORD.test(value);
}

/** The end of the secret that starts at `from`, with its start; or null if what stands there is none. */
function secretAt(text: string, from: number, assignment: Assignment): [number, number] | null {
  OPENING.lastIndex = from;
  const quote = OPENING.exec(text)?.[1];
  if (quote) {
    const start = OPENING.lastIndex;
    const end = closing(text, start, quote);
    return quotedIsSecret(text.slice(start, end), assignment) ? [start, end] : null;
  }
  // A query string or a connection string goes on after its value.
  const stop = /[\s"'`]|[&;,](?=[\w .-]{1,32}[=:])|\\n|[,;)}\]]{1,8}:?(?=[\s"'`]|$)|$/g;
  BARE.lastIndex = from;
  const head = BARE.exec(text)?.[0] ?? "";
  const value = head.slice(0, head.search(stop));
  const end = from + value.length;
  if (!value || !bareIsSecret(value, text.slice(end, end + 16), assignment)) return null;
  stop.lastIndex = end;
  return [from, stop.exec(text)?.index ?? end];
}

/** `PASSWORD=…`, `"apiKey": "…"`, `--token …` and their like. */
export const assignments: Rule = {
  hints: NAME_HINTS,
  find(text, found) {
    NAME_END.lastIndex = 0;
    for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
      let start = match.index;
      while (start > match.index - 64 && NAME_START.test(text[start - 1] ?? "")) start--;
      const name = text.slice(start, match.index) + match[1];
      const sign = match[2];
      if (sign === undefined && !name.startsWith("--")) continue;
      // `src/token:12` and `/etc/passwd: denied` are paths.
      if (text[start - 1] === "/" && sign?.startsWith(":")) continue;
      const secrecy = secrecyOf(name);
      if (!secrecy) continue;
      const before = text.slice(Math.max(0, start - 8), start);
      const span = secretAt(text, NAME_END.lastIndex, { name, strong: secrecy === "strong", sign, before });
      if (!span) continue;
      found(...span);
      NAME_END.lastIndex = span[1];
    }
  },
};
