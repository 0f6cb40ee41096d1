import type { Family } from "../families.ts";
import { onlyNames } from "./grammar.ts";
import { sentencesOf } from "./markdown.ts";
import { type Repair, readSentence, type Statement } from "./sentence.ts";
import { type Word, wordsOf } from "./words.ts";

interface ProseClaim {
  family: Family;
  outcome: "passed" | "failed";
  /** The sentence that says it. */
  quote: string;
}

const LONGEST_QUOTE = 200;

function quoteOf(sentence: string): string {
  const text = sentence
    .slice(0, 4 * LONGEST_QUOTE)
    .replaceAll("**", "")
    .replace(/\s+/g, " ");
  const chars = Array.from(text);
  return chars.length > LONGEST_QUOTE ? `${chars.slice(0, LONGEST_QUOTE - 1).join("")}…` : text;
}

const OFFER =
  /(?:[,;:]| [—–-]) ?(?:so |and )?(?:want|do you|would you|shall|should|can|may|ready to|ok to|anything)\b/i;

/** A question asserts nothing, but what stands before a closing offer does: "Tests pass, shall I commit?" */
function withoutQuestion(sentence: string): string {
  if (!/\?[*_)]{0,3}$/.test(sentence)) return sentence;
  return /^\W*(?:do|does|did|is|are|will|can|should|why|what|how)\b/i.test(sentence)
    ? ""
    : sentence.slice(0, Math.max(0, sentence.search(OFFER)));
}

const rolesOf = (words: Word[]): string => words.map(({ role }) => role).join("");

/** An item that only names a check takes its verdict from a lead-in such as "All of these pass:". */
function withLead(words: Word[], lead: Word[]): Word[] {
  const verdict = /^[^SNZ]*([PF])[^S]*$/.exec(rolesOf(lead))?.[1];
  return verdict && words.length < 12 && onlyNames(rolesOf(words)) ? [...words, { role: verdict }] : words;
}

interface Held extends Statement {
  quote: string;
  /** How many repairs were told of before it. */
  repairs: number;
  /** Its paragraph or item. */
  block: number;
  /** The success that it outweighs. */
  over?: Held;
}

const PAST = /\b(?:failed|broke|crashed|errored)\b/i;

/** "Two tests failed. I fixed the import." admits nothing about the present. "Two tests fail" needs "I fixed them". */
function withdraws({ fixed, partly }: Repair, { family, outcome, lasting, quote }: Held): boolean {
  if (outcome !== "failed" || lasting || partly) return false;
  return fixed === "it" || (fixed.length > 0 ? fixed.includes(family) : PAST.test(quote));
}

/**
 * What a closing message asserts about each family. An admitted failure outweighs a success ("unit tests pass, two
 * others fail"), unless the message goes on to say that it was put right.
 */
export function claimsInText(text: string): ProseClaim[] {
  const claims = new Map<Family, Held>();
  let topic: Family[] = [];
  let lead = { text: "", words: [] as Word[] };
  let repairs = 0;
  let block = 0;
  for (const sentence of sentencesOf(text)) {
    if (!sentence.follows) block++;
    const asserted = withoutQuestion(sentence.text);
    if (!asserted) continue;
    if (sentence.lead !== lead.text) lead = { text: sentence.lead, words: wordsOf(sentence.lead) };
    const about = sentence.follows ? topic : [...new Set(lead.words.flatMap(({ family }) => family ?? []))];
    const listed = sentence.follows || /^[\W\d]{0,8}\d|^\W{0,4}all\b/i.test(sentence.text);
    const reading = readSentence(withLead(wordsOf(asserted), lead.words), listed ? about : []);
    const quote = reading.said.length > 0 ? quoteOf(sentence.text) : "";
    topic = reading.topic;
    for (const statement of reading.said) {
      if ("fixed" in statement) {
        repairs++;
        for (const [family, held] of claims) {
          if (held.block !== block || !withdraws(statement, held)) continue;
          if (held.over) claims.set(family, held.over);
          else claims.delete(family);
        }
        continue;
      }
      const earlier = claims.get(statement.family);
      const putRight =
        earlier?.outcome === "failed" && !earlier.lasting && (statement.renewed || repairs > earlier.repairs);
      const worse = statement.outcome === "failed" && (earlier?.outcome === "passed" || statement.lasting);
      const over = earlier?.outcome === "passed" ? earlier : undefined;
      if (!earlier || putRight || worse) claims.set(statement.family, { ...statement, quote, repairs, block, over });
    }
  }
  return Array.from(claims.values(), ({ family, outcome, quote }) => ({ family, outcome, quote }));
}
