import * as v from "valibot";
import { type Draft, type EventOf, known } from "../ledger/events.ts";
import type { Projection } from "../ledger/view.ts";
import { same } from "../passport/difference.ts";
import { type sourceEvents, sourceFields } from "./events.ts";

type Fields = v.InferOutput<typeof sourceEvents.source>;

/** What someone learned about a file, and the content that it was about. */
export type Conclusion = Fields & { id: string; recordedAt: string };

const fieldsOf = ({ path, lines, summary, snippet, hash, textHash, size }: Fields): Fields => ({
  path,
  lines,
  summary,
  snippet,
  hash,
  textHash,
  size,
});

export const conclusionOf = (event: EventOf<"source">): Conclusion => ({
  id: event.id,
  ...fieldsOf(event),
  recordedAt: event.ts,
});

/** A later conclusion about the same file and range replaces the earlier one. */
const subjectOf = ({ path, lines }: Fields): string => `${path}\0${lines ?? ""}`;

const bySubject = <Entry extends Fields>(entries: Entry[]) =>
  new Map(entries.map((entry) => [subjectOf(entry), entry]));

const viewSchema = v.object({ sources: v.array(v.object(sourceFields)) });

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
    const after = bySubject((value as v.InferOutput<typeof viewSchema>).sources);
    const drafts: Draft[] = [];
    for (const [subject, { id }] of before) {
      if (!after.has(subject)) drafts.push({ type: "retract", target: id, reason: "Removed by hand" });
    }
    for (const [subject, entry] of after) {
      const old = before.get(subject);
      if (!old || !same(fieldsOf(old), fieldsOf(entry))) drafts.push({ type: "source", ...fieldsOf(entry) });
    }
    return { drafts, refused: [] };
  },
};
