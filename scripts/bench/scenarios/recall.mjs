import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { buryFacts } from "../project/buried-facts.mjs";

const PRESETS = { quick: 1200, chat: 4000, agent: 8000, deep: 16_000 };
const SEEDS = ["north", "south"];
const TARGET = 0.95;

export async function fixture({ git, agentpack }) {
  git("init", "-b", "main");
  await agentpack("init", "--gitignore", "local");
  return {
    description:
      "Recall: the share of needed facts that stand whole in a resume, of 4 for each topic among 10,000 events",
  };
}

/** What a tool gives that keeps the newest events, cut to the same budget. */
function newest(records, budget) {
  const kept = [];
  let left = budget;
  for (const { text, reason = "" } of records.toReversed()) {
    left -= countTokens(`- ${text} ${reason}\n`);
    if (left < 0) break;
    kept.push(text);
  }
  return kept.join("\n");
}

export async function table(project) {
  const found = { "with a query": {}, "no query, file changed": {}, "newest events": {} };
  let needed = 0;
  for (const seed of SEEDS) {
    const { topics, records, essentials } = await buryFacts(project, seed);
    await project.withServer(async (callTool) => {
      for (const { query, facts, file } of topics) {
        needed += facts.length;
        const tally = (row, preset, text) => {
          found[row][preset] = (found[row][preset] ?? 0) + facts.filter((fact) => text.includes(fact)).length;
        };
        const resume = async (preset, input) => {
          const markdown = await callTool("resume", { preset, ...input });
          assert.ok(countTokens(markdown) <= PRESETS[preset], "a resume should keep its budget");
          assert.ok(
            essentials.every((text) => markdown.includes(text)),
            "a resume should hold the passport",
          );
          return markdown;
        };
        for (const preset in PRESETS) tally("with a query", preset, await resume(preset, { query }));
        appendFileSync(join(project.root, file), "// edited\n");
        for (const preset in PRESETS) tally("no query, file changed", preset, await resume(preset));
        project.git("checkout", "--", file);
        for (const preset in PRESETS) tally("newest events", preset, newest(records, PRESETS[preset]));
      }
    });
    await project.agentpack("task", "close", "--accept", "Measured");
  }
  const row = (name, cells) => name.padEnd(24) + cells.map((cell) => cell.padStart(9)).join("");
  const percent = (count) => `${((100 * count) / needed).toFixed(0)}%`;
  const met = found["with a query"].quick / needed >= TARGET;
  return [
    row(`${needed} facts`, Object.keys(PRESETS)),
    ...Object.entries(found).map(([name, counts]) => row(name, Object.values(counts).map(percent))),
    `Target: ${100 * TARGET}% at quick with a query${met ? "" : "  MISSED"}`,
  ];
}
