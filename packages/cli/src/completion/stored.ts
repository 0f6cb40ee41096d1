import { AgentpackError, oneLine, type Pack } from "@agentpack/core";
import type { Stored } from "../args/command.ts";
import type { Candidate } from "./table.ts";

const LISTS: Record<Stored, (pack: Pack) => Promise<Candidate[]>> = {
  tasks: async (pack) => (await pack.listTasks()).tasks.map(({ id, title }) => ({ word: id, description: title })),
  checkpoints: async (pack) => [
    ...(await pack.listCheckpoints()).checkpoints.map(({ id, summary }) => ({ word: id, description: summary })),
    { word: "last-green", description: "The newest content that passed the tests" },
  ],
};

/** Ids from the pack, and none where it cannot be read. Bash expands what it is offered, so only plain words go out. */
export async function storedCandidates(kind: Stored, open: () => Promise<Pack>): Promise<Candidate[]> {
  try {
    return (await LISTS[kind](await open()))
      .filter(({ word }) => /^\w[\w.-]*$/.test(word))
      .map(({ word, description = "" }) => ({ word, description: oneLine(description, 60) }));
  } catch (error) {
    if (error instanceof AgentpackError) return [];
    throw error;
  }
}
