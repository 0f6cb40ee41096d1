import { AgentpackError, type Checkpoint, type FileDiff, type Pack, type SourceStatus } from "@agentpack/core";
import type { Detail } from "./types.ts";

/** In characters. More than a page can show, and it keeps one record from filling an exported file. */
const MAX_SHOWN = 200_000;

function cut(text: string, room: number, command: string): string {
  if (text.length <= room) return text;
  const half = Math.max(0, room / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out: see \`agentpack ${command}\`]\n${text.slice(text.length - half)}`;
}

function fitted(files: FileDiff[], command: string): FileDiff[] {
  let room = MAX_SHOWN;
  return files.map((file) => {
    const patch = cut(file.patch ?? "", room, command);
    room -= Math.min(room, file.patch?.length ?? 0);
    return { ...file, patch };
  });
}

/** Against the nearest earlier checkpoint with other content, since a named one often follows a run's at once. */
async function changeAt(pack: Pack, checkpoint: Checkpoint): Promise<Pick<Detail, "files" | "remark">> {
  if (!checkpoint.snapshot) return { remark: "This checkpoint holds no files here." };
  try {
    let earlier = checkpoint;
    while (earlier.parent && (earlier.snapshot === checkpoint.snapshot || !earlier.snapshot)) {
      const { checkpoint: parent } = await pack.show({ id: earlier.parent });
      if (!parent) break;
      earlier = parent;
      if (earlier.kind === "named" && earlier.snapshot) break;
    }
    if (earlier === checkpoint) return { remark: "The first checkpoint: there is none before it to compare with." };
    const { files } = await pack.diff({ from: earlier.id, to: checkpoint.id, patch: true });
    const remark = `${files.length > 0 ? "Changes" : "No file changed"} since “${earlier.summary}”`;
    return { files: fitted(files, `diff ${earlier.id} ${checkpoint.id} --patch`), remark };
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
    files: fitted([{ path, change: "changed", patch: diff.patch }], `show ${id}`),
    remark: "Changes since it was recorded",
  };
}

export async function detailOf(pack: Pack, typed: string): Promise<Detail> {
  const { event, evidence, output, patch, source, checkpoint } = await pack.show({ id: typed });
  const { id, ts, type, text = "", role, reason, withdrawnBy } = event;
  return {
    ...{ id, ts, type, text, role, evidence, source },
    reason: typeof reason === "string" ? reason : undefined,
    withdrawn: Boolean(withdrawnBy),
    output: output && cut(output, MAX_SHOWN, `show ${id}`),
    ...(patch && { files: fitted([{ path: "", change: "changed", patch }], `show ${id}`), remark: "What was tried" }),
    ...(checkpoint && (await changeAt(pack, checkpoint))),
    ...(source && (await changeSince(pack, source))),
  };
}
