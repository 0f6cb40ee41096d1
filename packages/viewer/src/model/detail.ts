import {
  AgentpackError,
  type Checkpoint,
  type Pack,
  type ReplayedEvent,
  type ShownTurn,
  type SourceStatus,
} from "@agentpack/core";
import { changeOf } from "./change.ts";
import { unless } from "./packs.ts";
import { cut, filesIn, fitted, MAX_SHOWN } from "./patches.ts";
import type { Detail } from "./types.ts";

async function changeAt(pack: Pack, { id, snapshot }: Checkpoint): Promise<Partial<Detail>> {
  if (!snapshot) return { remark: "This checkpoint holds no files here." };
  try {
    const { files, turns, since } = await changeOf(pack, id);
    if (!since) return { remark: "The first checkpoint: there is none before it to compare with." };
    const start = "commit" in since ? `the commit ${since.commit.slice(0, 7)}` : `“${since.checkpoint}”`;
    return { files, turns, remark: `${files.length > 0 ? "Changes" : "No file changed"} in this task since ${start}` };
  } catch (error) {
    if (error instanceof AgentpackError) return { remark: error.message };
    throw error;
  }
}

async function changeSince(pack: Pack, { id, path, status }: SourceStatus): Promise<Pick<Detail, "files" | "remark">> {
  if (status !== "changed" && status !== "missing") return {};
  const { diffs } = await pack.sourceDiff({ path }).catch(() => ({ diffs: [] }));
  const diff = diffs.find(({ sources }) => sources.some((source) => source.id === id));
  if (!diff?.patch) return { remark: diff?.note };
  return {
    files: fitted([{ path, change: "changed", patch: diff.patch }], `agentpack show ${id}`),
    remark: "Changes since it was recorded",
  };
}

const ofTurn = ({ diff, notCompared, ...turn }: ShownTurn): Partial<Detail> => ({
  ...{ turn, notCompared },
  files: fitted(diff, `agentpack show ${turn.id}`),
});

const texts = (value: unknown): string[] => [value].flat().filter((one) => typeof one === "string");

async function relatedTo(pack: Pack, { evidence, supersedes }: ReplayedEvent): Promise<Detail["related"]> {
  const related: Detail["related"] = [];
  for (const [label, ids] of Object.entries({ Evidence: evidence, Replaces: supersedes })) {
    for (const id of texts(ids)) {
      const shown = await unless("unknown-id", pack.show({ id }));
      related.push({ label, id, text: shown?.event.text ?? `${id}, which is not in this pack` });
    }
  }
  return related;
}

export async function detailOf(pack: Pack, typed: string): Promise<Detail> {
  const { event, evidence, output, patch, source, checkpoint, turn } = await pack.show({ id: typed });
  const { id, ts, type, text = "", role, reason, withdrawnBy } = event;
  return {
    ...{ id, ts, type, text, role, evidence, source },
    reason: typeof reason === "string" ? reason : undefined,
    withdrawn: Boolean(withdrawnBy),
    about: texts(event.files),
    related: await relatedTo(pack, event),
    remark: type === "dead-end" ? "No diff was kept of this attempt." : undefined,
    output: output && cut(output, MAX_SHOWN, `show ${id}`),
    ...(patch && { files: fitted(filesIn(patch), `agentpack show ${id}`), remark: "What was tried" }),
    ...(turn && ofTurn(turn)),
    ...(checkpoint && (await changeAt(pack, checkpoint))),
    ...(source && (await changeSince(pack, source))),
  };
}
