import { randomUUID } from "node:crypto";
import { AgentpackError, type Store } from "@agentpack/core";
import * as v from "valibot";
import { STAGES } from "../events.ts";
import { MODES } from "./modes.ts";

const entrySchema = v.variant("type", [
  v.object({ type: v.picklist(["user", "agent"]), text: v.string() }),
  v.object({
    type: v.literal("stage"),
    stage: v.picklist([...STAGES, "ask"]),
    title: v.string(),
    ok: v.boolean(),
    text: v.string(),
  }),
]);

const savedSchema = v.object({
  mode: v.picklist(MODES),
  /** The session's latest task. Where that stands is always read from its ledger. */
  task: v.optional(v.string()),
  /** The last task that a run finished. One that nothing verified stays open in the pack. */
  finished: v.optional(v.string()),
  /** Redacted. */
  history: v.array(entrySchema),
});

export type Entry = v.InferOutput<typeof entrySchema>;
export type Saved = v.InferOutput<typeof savedSchema>;

const MAX_ENTRIES = 500;
const pathOf = (id: string) => `acp/${id}.json`;

export const newSessionId = (): string => `session_${randomUUID()}`;

/** Any other id names a task, and never becomes part of a path. */
export const isSessionId = (id: string): boolean => /^session_[0-9a-f-]{36}$/.test(id);

export function writeSaved(store: Store, id: string, { mode, task, finished, history }: Saved): Promise<void> {
  const text = `${JSON.stringify({ mode, task, finished, history: history.slice(-MAX_ENTRIES) })}\n`;
  return store
    .transact(({ commit }) => commit({ files: [{ path: pathOf(id), text }] }))
    .catch((error: unknown) => {
      // An editor opens a session in any folder, and only a run makes a pack there.
      if (!(error instanceof AgentpackError && ["no-pack", "read-only"].includes(error.code))) throw error;
    });
}

/** Null if there is none, or it is damaged. */
export async function readSaved(store: Store, id: string): Promise<Saved | null> {
  const text = await store.readFile(pathOf(id));
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), savedSchema), text);
  return parsed.success ? parsed.output : null;
}
