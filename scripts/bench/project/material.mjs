import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const DOCUMENT = /\/(?:readme|changelog|history)\.md$/i;
const ID_LETTERS = "abcdefghjkmnpqrstvwxyz";

function sentencesOf(markdown) {
  return markdown
    .replace(/```[\s\S]*?```/g, "")
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .split(/\n\s*\n|\n\s*[-*] |(?<=\.)\s/)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter((sentence) => /^[A-Z][^|<>]{40,300}$/.test(sentence));
}

/** Choices, ids and real prose. The same seed and installed packages give the same sequence. */
export function material(installed, seed) {
  const documents = installed.filter(({ path }) => DOCUMENT.test(path));
  const sentences = [...new Set(documents.flatMap(({ from }) => sentencesOf(readFileSync(from, "utf8"))))];
  assert.ok(sentences.length >= 1000, `the installed packages have only ${sentences.length} sentences`);

  let draws = 0;
  const draw = () => createHash("sha256").update(`${seed} ${draws++}`).digest();
  const below = (limit) => draw().readUInt32BE() % limit;
  const pick = (list) => list[below(list.length)];
  return {
    sentences,
    below,
    pick,
    id: () => Array.from(draw().subarray(0, 12), (byte) => ID_LETTERS[byte % ID_LETTERS.length]).join(""),
    /** From one sentence to `most`. */
    prose: (most = 1) => Array.from({ length: 1 + below(most) }, () => pick(sentences)).join(" "),
  };
}
