import { AgentpackError } from "../error.ts";
import { assignments } from "./assignments.ts";
import { credentialRules } from "./credentials.ts";
import { secretValues } from "./environment.ts";
import { privateKeys } from "./private-keys.ts";
import { type Found, MARKER, type Rule } from "./span.ts";
import { vendorRules } from "./vendors.ts";

/** Replaces each secret in a text with `[REDACTED]`. */
export type Redact = (text: string) => string;

export interface RedactorOptions {
  environment: Record<string, string | undefined>;
  /** Variables whose values are secret, whatever their names suggest. */
  names: string[];
  /** Regular expressions; a leading `(?i)` ignores case. They take as long as their authors made them take. */
  patterns: string[];
}

const RULES: Rule[] = [privateKeys, ...vendorRules, ...credentialRules, assignments];
/** A marker changes what stands beside its neighbours, which can reveal one more secret. */
const MAX_PASSES = 6;

function compile(pattern: string): RegExp {
  try {
    return pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "gim") : new RegExp(pattern, "gm");
  } catch (cause) {
    throw new AgentpackError(
      "invalid-config",
      `"redactPatterns" holds ${JSON.stringify(pattern)}, which is not a regular expression.`,
      "Correct it in .agentpack/config.json.",
      { cause },
    );
  }
}

function findLiteral(text: string, value: string, found: Found): void {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) found(at, at + value.length);
}

/** Spans that overlap or touch become one marker. */
function replace(text: string, spans: [number, number][]): string {
  let result = "";
  let done = -1;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start > done) result += text.slice(Math.max(done, 0), start) + MARKER;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Throws `invalid-config` for a pattern that is no regular expression. */
export function createRedactor({ environment, names, patterns }: RedactorOptions): Redact {
  const values = secretValues(environment, names);
  const custom = patterns.map(compile);

  // Every rule sees the same text, so none can break up a secret that another would have found whole.
  function pass(text: string): string {
    const spans: [number, number][] = [];
    const found: Found = (start, end) => {
      if (end > start) spans.push([start, end]);
    };
    const lower = text.toLowerCase();
    for (const rule of RULES) if (rule.hints.some((hint) => lower.includes(hint))) rule.find(text, found);
    for (const value of values) findLiteral(text, value, found);
    for (const pattern of custom) {
      for (const match of text.matchAll(pattern)) found(match.index, match.index + match[0].length);
    }
    if (spans.length === 0) return text;
    // A match inside an earlier marker then merges with it and changes nothing.
    findLiteral(text, MARKER, found);
    return replace(text, spans);
  }

  return (text) => {
    let current = text;
    for (let passes = 0; passes < MAX_PASSES; passes++) {
      const next = pass(current);
      if (next === current) break;
      current = next;
    }
    return current;
  };
}
