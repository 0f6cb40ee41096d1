// Counts the labelled facts that a handoff holds. docs/performance.md describes the folder that it reads.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { replay } from "./replay.mjs";

const { values, positionals } = parseArgs({ options: { out: { type: "string" } }, allowPositionals: true });
const [folder] = positionals;
const names = folder ? readdirSync(folder).flatMap((file) => /^(.+)\.labels\.json$/.exec(file)?.[1] ?? []) : [];
if (names.length === 0) {
  console.error(
    "Usage: pnpm bench:handoff <folder of NAME.jsonl and NAME.labels.json> [--out <folder for the handoffs>]",
  );
  process.exit(2);
}

const holds = (text, { keys }) =>
  keys.every((words) => words.some((word) => text.toLowerCase().includes(word.toLowerCase())));

/** What a new chat is told by the time that it has said "continue", and what `resume` prints. */
async function handoffs(pack) {
  const resume = async (input) => (await pack.resume(input)).markdown;
  const printed = { quick: await resume({ preset: "quick" }), default: await resume({}) };
  const next = pack.with({ client: "next", chat: "next" });
  const told = [];
  for (const happening of [
    { type: "start", source: "startup" },
    { type: "request", text: "continue" },
  ])
    told.push((await next.observe({ happening })).context ?? "");
  return { hook: told.join("\n"), ...printed };
}

const totals = {};
for (const name of names) {
  const { client, facts } = JSON.parse(readFileSync(join(folder, `${name}.labels.json`), "utf8"));
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-handoff-")));
  const texts = await replay(join(folder, `${name}.jsonl`), client, dir)
    .then(handoffs)
    .finally(() => rmSync(dir, { recursive: true, force: true }));
  const counts = Object.entries(texts).map(([form, text]) => {
    const missed = facts.filter((fact) => !holds(text, fact));
    const { held = 0, all = 0, characters = 0 } = totals[form] ?? {};
    totals[form] = {
      held: held + facts.length - missed.length,
      all: all + facts.length,
      characters: characters + text.length,
    };
    if (values.out) {
      mkdirSync(values.out, { recursive: true });
      writeFileSync(join(values.out, `${name}.${form}.md`), text);
      writeFileSync(
        join(values.out, `${name}.${form}.missed`),
        missed.map((fact) => `${JSON.stringify(fact)}\n`).join(""),
      );
    }
    return `${form} ${facts.length - missed.length}/${facts.length}`;
  });
  console.log(`${name}: ${counts.join(", ")}`);
}
for (const [form, { held, all, characters }] of Object.entries(totals)) {
  const share = ((100 * held) / all).toFixed(1);
  console.log(
    `${form}: ${held} of ${all} facts (${share}%), ${Math.round(characters / names.length)} characters on average`,
  );
}
