import { AgentpackError } from "@agentpack/core";
import * as v from "valibot";
import { changeOf } from "./model/change.ts";
import { chatsOf, titlesOf } from "./model/chats.ts";
import { detailOf } from "./model/detail.ts";
import { overviewOf } from "./model/overview.ts";
import type { Packs } from "./model/packs.ts";
import { taskViewOf } from "./model/task.ts";
import { type Answers, MAX_HITS, PRESETS, REPOSITORY } from "./model/types.ts";
import { versionOf } from "./model/version.ts";

const questionSchema = v.object({
  task: v.optional(v.string(), REPOSITORY),
  id: v.optional(v.string(), ""),
  preset: v.optional(v.picklist(PRESETS, `The preset must be one of: ${PRESETS.join(", ")}.`)),
  query: v.optional(v.string(), ""),
  chat: v.optional(v.string()),
  limit: v.optional(v.pipe(v.string(), v.digits("The limit must be a whole number."), v.transform(Number)), "1"),
});

type Answerer = { [Name in keyof Answers]: (question: v.InferOutput<typeof questionSchema>) => Promise<Answers[Name]> };

/** All that the page can ask. Gives undefined for anything else. */
export function answersOf(packs: Packs): (name: string, parameters: URLSearchParams) => Promise<unknown> | undefined {
  let underWay: Promise<string> | undefined;
  const answerer: Answerer = {
    // Askers share one look. A version that is a moment old only makes the page ask again.
    version() {
      underWay ??= versionOf(packs).finally(() => {
        underWay = undefined;
      });
      return underWay;
    },
    chats: ({ task, limit, chat }) => chatsOf(packs, task, limit, chat),
    handoff: async () => (await packs.at()).pack.nextHandoff(),
    overview: () => overviewOf(packs),
    task: ({ task }) => taskViewOf(packs, task),
    change: async ({ task }) => changeOf((await packs.of(task)).pack),
    detail: async ({ task, id }) => detailOf((await packs.of(task)).pack, id),
    resume: async ({ task, preset }) => (await packs.of(task)).pack.resume({ preset }),
    async search({ task, query }) {
      const { pack } = await packs.of(task);
      const { hits } = await pack.search({ query, limit: MAX_HITS + 1 });
      return { hits: hits.slice(0, MAX_HITS), titles: await titlesOf(pack, hits), more: hits.length > MAX_HITS };
    },
  };
  return (name, parameters) => {
    if (!Object.hasOwn(answerer, name)) return undefined;
    const question = v.safeParse(questionSchema, Object.fromEntries(parameters));
    if (question.success) return answerer[name as keyof Answers](question.output);
    throw new AgentpackError("invalid-input", question.issues[0].message, "Load the page again.");
  };
}
