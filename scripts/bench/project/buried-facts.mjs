import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedFiles } from "./installed.mjs";
import { material } from "./material.mjs";

const EVENTS = 10_000;
const TOPICS = 12;
const FACTS = 4;
const TYPES = ["decision", "dead-end", "decision", "dead-end"];

const wordsOf = (sentence) => [...new Set(sentence.toLowerCase().match(/\b[a-z]{5,}\b/g))];

/** Words that stand in exactly `FACTS` sentences, each with those sentences. No two topics share a sentence. */
function pickTopics(sentences, { below }) {
  const holding = new Map();
  for (const sentence of sentences) {
    for (const word of wordsOf(sentence)) holding.set(word, [...(holding.get(word) ?? []), sentence]);
  }
  // "Removing" is no topic of its own where other sentences say "removed".
  const inNoOther = (word) =>
    sentences.filter((sentence) => sentence.toLowerCase().includes(word.slice(0, Math.max(4, word.length - 3))))
      .length === FACTS;
  const candidates = [...holding].filter(([word, facts]) => facts.length === FACTS && inNoOther(word));
  const taken = new Set();
  const topics = [];
  while (topics.length < TOPICS) {
    assert.ok(candidates.length > 0, "the installed packages have too few rare words");
    const [[word, facts]] = candidates.splice(below(candidates.length), 1);
    if (facts.some((fact) => taken.has(fact))) continue;
    for (const fact of facts) taken.add(fact);
    // A real query also holds words that many other records have.
    const common = facts.flatMap(wordsOf).filter((other) => holding.get(other).length > 20);
    const query = ["continue the work on", word, ...common.slice(0, 2)].join(" ");
    topics.push({ query, facts, file: `src/topic-${topics.length}.js` });
  }
  return { topics, noise: sentences.filter((sentence) => !taken.has(sentence)) };
}

/** A task of 10,000 events of real prose, with the facts about each topic at random places among them. */
export async function buryFacts({ root, json, git }, seed) {
  const random = material(installedFiles(), seed);
  const { topics, noise } = pickTopics(random.sentences, random);
  mkdirSync(join(root, "src"), { recursive: true });
  for (const { file } of topics) writeFileSync(join(root, file), `// ${seed}\n`);
  git("add", "-A");
  git("-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-m", seed);
  const [objective, constraint, next] = [0, 1, 2].map(() => random.pick(noise));
  const { passport } = await json(
    "task",
    "start",
    seed,
    "--objective",
    objective,
    "--constraint",
    constraint,
    "--next",
    next,
  );

  const records = Array.from({ length: EVENTS }, () => {
    const type = random.pick(["decision", "dead-end", "note"]);
    return { type, text: random.pick(noise), ...(type === "dead-end" && { reason: random.pick(noise) }) };
  });
  for (const { facts, file } of topics) {
    for (const [i, text] of facts.entries())
      records.splice(random.below(records.length), 0, { type: TYPES[i], text, files: [file] });
  }
  const line = (record, i) =>
    JSON.stringify({ id: random.id(), seq: i + 3, ts: passport.createdAt, worktree: ".", ...record });
  appendFileSync(join(root, ".agentpack/tasks", passport.id, "events.jsonl"), `${records.map(line).join("\n")}\n`);
  return { topics, records, essentials: [objective, constraint, next] };
}
