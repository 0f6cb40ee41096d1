import * as v from "valibot";
import { same } from "../../base/text/json.ts";
import { type Draft, type EventOf, known } from "../../model/events/all.ts";
import { type sourceEvents, sourceFields } from "../../model/events/sources.ts";
import type { Projection } from "../view.ts";

type Fields = Omit<v.InferOutput<typeof sourceEvents.source>, "task">;

/** What someone learned about a file, and the content that it was about. */
export type Conclusion = Fields & { id: string; recordedAt: string };

const FIELDS = Object.keys(sourceFields) as (keyof Fields)[];

const fieldsOf = (entry: Fields): Fields => Object.fromEntries(FIELDS.map((name) => [name, entry[name]])) as Fields;

export const conclusionOf = (event: EventOf<"source">): Conclusion => ({
  id: event.id,
  ...fieldsOf(event),
  recordedAt: event.ts,
});

/** A later conclusion with the same subject replaces the earlier one. In other content, the same numbers are other lines. */
export const subjectOf = ({ path, lines, anchor, hash, textHash, beside }: Fields): string =>
  `${path}\0${lines ?? ""}\0${anchor ? (textHash ?? hash) : ""}${beside ? `\0${beside}` : ""}`;

const bySubject = <Entry extends Fields>(entries: Entry[]) =>
  new Map(entries.map((entry) => [subjectOf(entry), entry]));

const viewSchema = v.object({ sources: v.array(v.object({ ...sourceFields, id: v.optional(v.string()) })) });

/** The source cache, which all tasks share. Oldest first. */
export const sourcesProjection: Projection<Map<string, Conclusion>> = {
  ledger: null,
  file: "sources.json",
  empty: () => new Map(),
  apply(sources, raw) {
    const event = known(raw);
    if (event.type === "source") {
      sources.delete(subjectOf(event));
      sources.set(subjectOf(event), conclusionOf(event));
    } else if (event.type === "retract") {
      for (const [subject, { id }] of sources) if (id === event.target) sources.delete(subject);
    }
    return sources;
  },
  show: async (_, sources) => ({ body: { sources: [...sources.values()] } }),
  restore: (body) => bySubject((body as { sources: Conclusion[] }).sources),
  schema: viewSchema,
  edits(before, value) {
    const unmatched = new Set(before.values());
    const paths = new Set([...unmatched].map(({ path }) => path));
    const drafts: Draft[] = [];
    const refused: string[] = [];
    for (const entry of (value as v.InferOutput<typeof viewSchema>).sources) {
      const olds = [...unmatched];
      const old =
        olds.find(({ id }) => id === entry.id) ??
        olds.find(({ path, lines }) => path === entry.path && same(lines, entry.lines));
      if (!old) {
        if (paths.has(entry.path)) refused.push("sources");
        else drafts.push({ type: "source", ...fieldsOf(entry) });
        continue;
      }
      unmatched.delete(old);
      // Only the words are taken, so that no edit binds a conclusion to other content.
      const { summary, snippet } = entry;
      if (summary !== old.summary || (snippet ?? null) !== (old.snippet ?? null))
        drafts.push({ type: "source", ...fieldsOf(old), summary, snippet });
      const bound = FIELDS.filter((name) => name !== "summary" && name !== "snippet" && entry[name] !== undefined);
      if (bound.some((name) => !same(entry[name], old[name]))) refused.push("sources");
    }
    const removals = [...unmatched].map(
      ({ id }): Draft => ({ type: "retract", target: id, reason: "Removed by hand" }),
    );
    return { drafts: [...removals, ...drafts], refused };
  },
};
