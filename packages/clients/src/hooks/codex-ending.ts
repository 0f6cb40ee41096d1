import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Fields, fields, integer, text } from "./fields.ts";

/** The line is among the last, but holds the command's output several times over. */
const WINDOWS = [1 << 17, 1 << 23];
/** Codex writes its transcript in the background, so the line may come just after the hook starts. */
const WAITS_MS = [0, 20, 40, 80];

export interface Execution {
  exitCode: number | undefined;
  dir: string | undefined;
}

function itemIn(tail: Buffer, call: string): Fields | undefined {
  const id = JSON.stringify(call);
  for (let at = tail.lastIndexOf(id); at >= 0; ) {
    const [start, end] = [tail.lastIndexOf(10, at) + 1, tail.indexOf(10, at)];
    const payload = fields(fields(tail.toString("utf8", start, end < 0 ? undefined : end)).payload);
    const item = fields(payload.item);
    if (payload.type === "item_completed" && item.type === "CommandExecution" && item.id === call) return item;
    at = start > 0 ? tail.lastIndexOf(id, start - 1) : -1;
  }
  return undefined;
}

function search(file: number, size: number, call: string): Fields | undefined {
  for (const window of WINDOWS) {
    const tail = Buffer.allocUnsafe(Math.min(size, window));
    const item = itemIn(tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length)), call);
    if (item || size <= window) return item;
  }
  return undefined;
}

/** What the end of Codex's transcript says of a shell call, whose hook is told neither its exit code nor its folder. */
export async function findExecution(transcript: string, call: string): Promise<Execution | undefined> {
  let file: number | undefined;
  try {
    file = openSync(transcript, constants.O_RDONLY | constants.O_NONBLOCK);
    let searched = 0;
    for (const wait of WAITS_MS) {
      if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
      const { size } = fstatSync(file);
      const item = size === searched ? undefined : search(file, size, call);
      searched = size;
      if (!item) continue;
      const cwd = text(item.cwd);
      return { exitCode: integer(item.exit_code), dir: cwd?.startsWith("file:") ? fileURLToPath(cwd) : cwd };
    }
    return undefined;
  } catch {
    // Without a transcript, the outcome is unknown.
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
