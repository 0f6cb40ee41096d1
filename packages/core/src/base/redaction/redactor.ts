import { AgentpackError } from "../error.ts";
import { assignments } from "./assignments.ts";
import { mayExplode } from "./backtracking.ts";
import { credentialRules } from "./credentials.ts";
import { type EnvFile, secretValues } from "./environment.ts";
import { privateKeys } from "./private-keys.ts";
import { type Found, MARKER, type Rule } from "./span.ts";
import { vendorRules } from "./vendors.ts";

/** Replaces each secret in a text with `[REDACTED]`. */
export type Redact = (text: string) => string;

export interface RedactorOptions {
  environment: Record<string, string | undefined>;
  /** The project's `.env*` files, whose variables count like the environment's. */
  envFiles?: EnvFile[];
  /** Variables whose values are secret, whatever their names suggest. */
  names: string[];
  /** Regular expressions; a leading `(?i)` ignores case. */
  patterns: string[];
}

export type SecretKind = "private-key" | "vendor-key" | "credential" | "assignment" | "environment" | "pattern";

interface Span {
  start: number;
  end: number;
  kind: SecretKind;
}

export interface Detector {
  redact: Redact;
  /** Where the secrets are, in order. */
  locate(text: string): Span[];
}

const RULES: [SecretKind, Rule[]][] = [
  ["private-key", [privateKeys]],
  ["vendor-key", vendorRules],
  ["credential", credentialRules],
  ["assignment", [assignments]],
];
/** A marker changes what stands beside its neighbours, which can reveal one more secret. */
const MAX_PASSES = 6;

function compile(pattern: string, index: number): RegExp {
  let compiled: RegExp;
  try {
    compiled = pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "gim") : new RegExp(pattern, "gm");
  } catch (cause) {
    throw new AgentpackError(
      "invalid-config",
      `"redactPatterns" holds ${JSON.stringify(pattern)}, which is not a regular expression.`,
      "Correct it in .agentpack/config.json.",
      { cause },
    );
  }
  if (!/\)[*+{]/.test(pattern) || !mayExplode(compiled)) return compiled;
  throw new AgentpackError(
    "invalid-config",
    `"redactPatterns.${index}" repeats a group that can match the same text in several ways, which can take exponential time.`,
    "In .agentpack/config.json, repeat a character class instead, as in [a-z-]+, or end the group with a separator, as in ([a-z]+-)+.",
  );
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

/** Throws `invalid-config` for a pattern that is no regular expression, or could take exponential time. */
export function createDetector({ environment, envFiles, names, patterns }: RedactorOptions): Detector {
  const values = secretValues(environment, names, envFiles);
  const custom = patterns.map(compile);

  // Every rule sees the same text, so none can break up a secret that another would have found whole.
  function search(text: string): Span[] {
    const spans: Span[] = [];
    let kind: SecretKind;
    const found: Found = (start, end) => {
      if (end > start) spans.push({ start, end, kind });
    };
    const lower = text.toLowerCase();
    for (const [ofRules, rules] of RULES) {
      kind = ofRules;
      for (const rule of rules) if (rule.hints.some((hint) => lower.includes(hint))) rule.find(text, found);
    }
    kind = "environment";
    for (const value of values) findLiteral(text, value, found);
    kind = "pattern";
    for (const pattern of custom) {
      for (const match of text.matchAll(pattern)) found(match.index, match.index + match[0].length);
    }
    return spans;
  }

  function pass(text: string): string {
    const spans = search(text).map(({ start, end }): [number, number] => [start, end]);
    if (spans.length === 0) return text;
    // A match inside an earlier marker then merges with it and changes nothing.
    findLiteral(text, MARKER, (start, end) => spans.push([start, end]));
    return replace(text, spans);
  }

  return {
    redact(text) {
      let current = text;
      for (let passes = 0; passes < MAX_PASSES; passes++) {
        const next = pass(current);
        if (next === current) break;
        current = next;
      }
      return current;
    },
    locate(text) {
      const inMarker = ({ start, end }: Span) =>
        text.slice(Math.max(0, end - MARKER.length), start + MARKER.length).includes(MARKER);
      let done = 0;
      // Of two rules that see the same secret, the more specific comes first.
      return search(text)
        .sort((a, b) => a.start - b.start)
        .filter((span) => {
          if (span.end <= done || (span.end - span.start <= MARKER.length && inMarker(span))) return false;
          done = span.end;
          return true;
        });
    },
  };
}

/** Throws `invalid-config` for a pattern that is no regular expression, or could take exponential time. */
export const createRedactor = (options: RedactorOptions): Redact => createDetector(options).redact;
