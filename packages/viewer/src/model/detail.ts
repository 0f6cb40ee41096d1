import {
  AgentpackError,
  type Checkpoint,
  type FileDiff,
  type Pack,
  type ShownTurn,
  type SourceStatus,
} from "@agentpack/core";
import type { Detail } from "./types.ts";

/** In characters. More than a page can show, and it keeps one record from filling an exported file. */
const MAX_SHOWN = 200_000;

function cut(text: string, room: number, command: string): string {
  if (text.length <= room) return text;
  const half = Math.max(0, room / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out: see \`agentpack ${command}\`]\n${text.slice(text.length - half)}`;
}

/** Every file stays in the list, and a patch that is cut says so. */
export function fitted<File extends FileDiff>(
  files: File[],
  command: string,
  total = Number.POSITIVE_INFINITY,
): File[] {
  let room = total;
  return files.map((file) => {
    const { patch = "" } = file;
    const kept = Math.min(patch.length, MAX_SHOWN, room);
    room -= kept;
    if (kept === patch.length) return file;
    const head = patch.slice(0, patch.lastIndexOf("\n", kept) + 1);
    return { ...file, patch: `${head}[${patch.length - head.length} characters left out: see \`${command}\`]\n` };
  });
}

/** A dead end keeps one patch for all its files. */
const filesIn = (patch: string): FileDiff[] =>
  patch
    .split(/(?<=\n)(?=diff --git )/)
    .map((part) => ({ path: /^diff --git .* "?b\/(.*?)"?\n/.exec(part)?.[1] ?? "", change: "changed", patch: part }));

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
    return { files: fitted(files, `agentpack diff ${earlier.id} ${checkpoint.id} --patch`), remark };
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

export async function detailOf(pack: Pack, typed: string): Promise<Detail> {
  const { event, evidence, output, patch, source, checkpoint, turn } = await pack.show({ id: typed });
  const { id, ts, type, text = "", role, reason, withdrawnBy } = event;
  return {
    ...{ id, ts, type, text, role, evidence, source },
    reason: typeof reason === "string" ? reason : undefined,
    withdrawn: Boolean(withdrawnBy),
    output: output && cut(output, MAX_SHOWN, `show ${id}`),
    ...(patch && { files: fitted(filesIn(patch), `agentpack show ${id}`), remark: "What was tried" }),
    ...(turn && ofTurn(turn)),
    ...(checkpoint && (await changeAt(pack, checkpoint))),
    ...(source && (await changeSince(pack, source))),
  };
}
