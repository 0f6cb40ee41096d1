import type { Family } from "../families.ts";
import { impliesTests, leadsList, mendsIt, onlyNames, readingOf, refersBack, type Said } from "./grammar.ts";
import type { Word } from "./words.ts";

export interface Statement {
  family: Family;
  outcome: Said;
  /** "now", "again": it replaces what was said before. */
  renewed: boolean;
  /** "still", "except": nothing said later takes it back. */
  lasting: boolean;
}

/** The writer says that something was fixed: what was just spoken of, a check of these families, or another thing. */
export interface Repair {
  fixed: "it" | Family[];
  /** "one of them", "most" */
  partly: boolean;
}

interface Reading {
  said: (Statement | Repair)[];
  /** The families that a following "all green" would be about. */
  topic: Family[];
}

/** No statement about a check runs this long without a comma, and the bound keeps the grammar linear. */
const LONGEST_PHRASE = 40;

function partAt(words: Word[], role: string): Word[][] {
  const parts: Word[][] = [[]];
  for (const word of words) {
    if (word.role === role) parts.push([]);
    else parts.at(-1)?.push(word);
  }
  return parts;
}

/** In "test helper" and "build script", the first word names no check. */
function withoutCompounds(words: Word[]): Word[] {
  return words.map((word, i) => (word.role === "S" && words[i + 1]?.role === "w" ? { role: "w" } : word));
}

/** A clause in phrases. A new one also starts at "except", and at a subject that follows a whole statement. */
function phrasesOf(clause: Word[]): Word[][] {
  const phrases: Word[][] = [];
  for (const part of partAt(withoutCompounds(clause), ",")) {
    let roles = "";
    phrases.push([]);
    for (const word of part) {
      const restarts = word.role === "S" ? /S:*[PFYU][YU:]*$|^[YU]S:*$/.test(roles) : word.role === "X";
      const marksNext = /^[YU]$/.test(word.role) && /^[YU]S/.test(roles);
      const explains = word.role === ":" && /w$/.test(roles) && !roles.includes("S");
      if ((restarts && !/^[YU]/.test(roles)) || marksNext || explains) {
        phrases.push([]);
        roles = "";
      }
      if (roles.length >= LONGEST_PHRASE) continue;
      phrases.at(-1)?.push(word);
      roles += word.role;
    }
  }
  return phrases.filter((phrase) => phrase.length > 0);
}

const union = (a: Family[], b: Family[]): Family[] => [...new Set([...a, ...b])];

export function readSentence(words: Word[], about: Family[]): Reading {
  const said: Reading["said"] = [];
  let topic = about;
  for (const clause of partAt(words, "|")) {
    if (clause.some(({ role }) => role === "C")) continue;
    let names: Family[] = [];
    let listing = false;
    let carried: Said | null = null;
    let past = false;
    let unrun = false;
    for (const phrase of phrasesOf(clause)) {
      const roles = phrase.map(({ role }) => role).join("");
      const own = union(
        [],
        phrase.flatMap(({ family }) => family ?? []),
      );
      if (roles.includes("V")) break;
      if (/^[^N]*D/.test(roles)) said.push({ fixed: mendsIt(roles) ? "it" : own, partly: /[#MO]/.test(roles) });
      // "The previously failing test passes" is about the present.
      past =
        !roles.includes("T") && (/B(?!Fw?S)/.test(roles) || (past && !/[DL]/.test(roles))) && !/^pa?[wD]/.test(roles);
      const last = said.at(-1);
      const excepts = roles.startsWith("X") && !/[KW]/.test(roles) && (own.length > 0 || (last && "outcome" in last));
      const bare = onlyNames(roles);
      const outcome: Said | null = excepts ? "failed" : (readingOf(roles) ?? (bare ? carried : null));
      if (!outcome) {
        unrun = /[NK]/.test(roles) || (unrun && bare);
        names = bare && !unrun ? union(names, own) : [];
        if (own.length > 0) topic = unrun ? [] : listing ? union(topic, own) : own;
        else if (/^[^p]*w/.test(roles) && !/[D#]/.test(roles) && roles.length > 2) topic = [];
        listing ||= own.length > 0;
        continue;
      }
      if (own.length > 0) topic = union(names, own);
      else if (!excepts && !refersBack(roles)) continue;
      else if (topic.length === 0 && impliesTests(roles)) topic = ["test"];
      // "Lint and tests pass, except one" is about the tests.
      const counted = own.length === 0 && outcome === "failed" && /[#X]/.test(roles) && topic.includes("test");
      const [renewed, lasting] = [roles.includes("T"), /[LX]/.test(roles)];
      for (const family of past ? [] : counted ? (["test"] as const) : topic)
        said.push({ family, outcome, renewed, lasting });
      carried = leadsList(roles) || (bare && carried) ? outcome : null;
      names = [];
      listing = false;
    }
  }
  return { said, topic };
}
