import type { RecordedDeadEnd } from "@agentpack/core";
import { command, type Flags, type Group } from "../args/command.ts";
import { fields, some } from "../format/layout.ts";
import { recorded } from "../format/recorded.ts";

const FILE_FLAG = {
  file: { description: "A file that this record is about", placeholder: "path", repeats: true },
} as const satisfies Flags;

const decision = command({
  description: "Record what was decided, and why",
  examples: ['record decision "Retry in the queue" --reason "It has the order id" --file src/pay.ts'],
  args: { text: { description: "The decision", type: "text" } },
  flags: {
    reason: { description: "Why it was chosen", type: "text" },
    ...FILE_FLAG,
    evidence: { description: "Evidence that supports it", placeholder: "id", repeats: true },
    supersedes: { description: "The decision that it replaces", placeholder: "id" },
  },
  async run({ file, ...input }, { open, key }) {
    return recorded(await (await open()).recordDecision({ ...input, files: file, key }));
  },
});

const deadEnd = command({
  description: "Record an approach that failed, so that nobody tries it again",
  examples: ['record dead-end "Retry inside the client" --reason "Sends the order twice"'],
  args: { text: { description: "What was tried", type: "text" } },
  flags: {
    reason: { description: "Why it failed", type: "text" },
    ...FILE_FLAG,
    since: {
      description: "Store the changes since this checkpoint as the attempt; by default the latest named one",
      placeholder: "checkpoint",
      ids: "checkpoints",
    },
    revert: { description: "Also undo those changes in your files, at once; needs --file or --since", type: "switch" },
  },
  async run({ file, ...input }, { open, key }) {
    const json = await (await open()).recordDeadEnd({ ...input, files: file, key });
    const text = recorded(json).text + (json.event.patch ? ", with its diff" : "");
    return { json, text: input.revert ? [text, ...revertLines(json)].join("\n") : text };
  },
});

function revertLines({ reverted, outsideScope = [] }: RecordedDeadEnd): string[] {
  const paths = reverted?.files.map(({ path }) => path) ?? [];
  const leftAlone = [
    ...(reverted?.leftAlone.map((path) => `${path} (${reverted.reasons[path]})`) ?? []),
    ...outsideScope.map((path) => `${path} (out-of-scope)`),
  ];
  return fields({
    "Took back": paths.length > 0 ? some(paths, 10) : "nothing",
    "Left alone": leftAlone.length > 0 && some(leftAlone, 10),
    Undo: reverted?.undo,
  });
}

export const record: Group = {
  description: "Record a decision or a dead end",
  examples: [decision.examples[0], deadEnd.examples[0]],
  commands: { decision, "dead-end": deadEnd },
};
