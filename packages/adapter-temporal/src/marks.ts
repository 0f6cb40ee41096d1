import { AgentpackError, type Store } from "@agentpack/core";
import { parseJson } from "@agentpack/core/internal";
import * as v from "valibot";

const markSchema = v.object({
  checkpoint: v.string(),
  fingerprint: v.nullable(v.string()),
  head: v.nullable(v.string()),
  /** What `git status` listed. */
  changed: v.array(v.string()),
});

const marksSchema = v.object({
  /** The clean worktree, from which a task that is new here begins. */
  base: v.optional(markSchema),
  /** Each task's files, as its last pull or finished activity left them. */
  tasks: v.record(v.string(), markSchema),
  /** For a task whose last activity may not have reached the remote: its files before that activity. */
  unpushed: v.record(v.string(), markSchema),
  /** The task whose files are in the worktree. */
  holder: v.nullish(v.string()),
  /** The task whose pull may have changed files since its mark. */
  pulling: v.optional(v.string()),
});

/** A state of the worktree that it can be put back to. */
export type Mark = v.InferOutput<typeof markSchema>;
type Marks = v.InferOutput<typeof marksSchema>;

const fileOf = (store: Store) => `temporal/marks-${encodeURIComponent(store.worktree)}.json`;

export async function readMarks(store: Store): Promise<Marks> {
  const file = fileOf(store);
  const text = await store.readFile(file);
  if (text === null) return { tasks: {}, unpushed: {} };
  const parsed = v.safeParse(marksSchema, await parseJson(text, file));
  if (parsed.success) return parsed.output;
  const hint = "Give this worker a new clone. The remote holds all finished work.";
  throw new AgentpackError("io", `${file} in ${store.location} is damaged.`, hint);
}

/** Durable, since the marks are what a worker goes by after it was killed. */
export const saveMarks = (store: Store, marks: Marks): Promise<void> =>
  store.transact((transaction) =>
    transaction.commit({ files: [{ path: fileOf(store), text: JSON.stringify(marks) }] }),
  );
