import { oneLine, type Pack } from "@agentpack/core";
import { command, type Group, type Result } from "../args/command.ts";
import { count } from "../format/layout.ts";

const briefing = { description: "The briefing's id, or the start of it" };

function used(verb: string, json: Awaited<ReturnType<Pack["citeBriefing"]>>): Result {
  const stale = json.items.filter((item) => item.stale).map(({ id, status }) => `${id} no longer holds (${status}).`);
  const lines = [`${verb} ${count(json.items.length, "record")} of briefing ${json.briefing}`, ...stale];
  return { json, text: lines.map((line) => oneLine(line)).join("\n") };
}

const build = command({
  description: "Print the records that best match a query, and save them as a briefing",
  examples: ['context build "payment retries" --budget 800'],
  args: { query: { description: "What to look for", type: "text" } },
  flags: { budget: { description: "The most tokens to use", type: "integer", placeholder: "tokens" } },
  async run(input, { open, key }) {
    const json = await (await open()).buildBriefing({ ...input, key });
    return { json, text: json.briefing.markdown.trimEnd() };
  },
});

const consume = command({
  description: "Record that you used some records of a briefing",
  examples: ['context consume k3f9 b7x2 m4qa --purpose "Choosing the retry policy"'],
  args: { briefing, ids: { description: "Ids of its records, or the start of each", type: "words" } },
  flags: { purpose: { description: "What they were used for", type: "text" } },
  async run(input, { open, key }) {
    return used("Consumed", await (await open()).consumeBriefing({ ...input, key }));
  },
});

const cite = command({
  description: "Record that your result relies on some records of a briefing",
  examples: ["context cite k3f9", "context cite k3f9 b7x2"],
  args: {
    briefing,
    ids: {
      description: "Ids of its records; by default all that you marked with `context consume`",
      type: "words",
      optional: true,
    },
  },
  async run(input, { open, key }) {
    return used("Cited", await (await open()).citeBriefing({ ...input, key }));
  },
});

export const context: Group = {
  description: "Collect the records on a subject into a briefing, and track which ones were used",
  examples: [build.examples[0], consume.examples[0], cite.examples[0]],
  commands: { build, consume, cite },
};
