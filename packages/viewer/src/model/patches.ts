import type { FileDiff } from "@agentpack/core";

/** In characters. More than a page can show, and it keeps one record from filling an exported file. */
export const MAX_SHOWN = 200_000;

export function cut(text: string, room: number, command: string): string {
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
export const filesIn = (patch: string): FileDiff[] =>
  patch
    .split(/(?<=\n)(?=diff --git )/)
    .map((part) => ({ path: /^diff --git .* "?b\/(.*?)"?\n/.exec(part)?.[1] ?? "", change: "changed", patch: part }));
