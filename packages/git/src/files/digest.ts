import { createHash, type Hash, hash as hashOnce } from "node:crypto";
import type { FileDigest, Place } from "@agentpack/core";
import { chunksOf, looksBinary, type OpenFile, openRegular } from "./chunks.ts";
import { type Pace, pace } from "./pace.ts";
import { confine } from "./resolve.ts";

const CR = 13;

async function digestOf(file: OpenFile, work: Pace): Promise<FileDigest> {
  let raw: Hash | undefined;
  // Most files hold no CR, so the second hash branches off only at the first one.
  let text: Hash | undefined;
  let binary: boolean | undefined;
  let heldBack = "";
  let size = 0;
  for (const chunk of chunksOf(file)) {
    if (chunk.length === file.size && !chunk.includes(CR)) {
      const hash = hashOnce("sha256", chunk);
      return { hash, textHash: hash, size: file.size };
    }
    raw ??= createHash("sha256");
    binary ??= looksBinary(chunk);
    if (!binary && !text && chunk.includes(CR)) text = raw.copy();
    if (text) {
      const piece = heldBack + chunk.toString("latin1");
      heldBack = piece.endsWith("\r") ? "\r" : "";
      text.update(piece.slice(0, piece.length - heldBack.length).replaceAll("\r\n", "\n"), "latin1");
    }
    raw.update(chunk);
    size += chunk.length;
    if (work.due()) await work.rest();
  }
  const hash = (raw ?? createHash("sha256")).digest("hex");
  return { hash, textHash: text?.update(heldBack).digest("hex") ?? hash, size };
}

export async function digestFiles(place: Place, paths: string[]): Promise<(FileDigest | null)[]> {
  const work = pace();
  const digests: (FileDigest | null)[] = [];
  for (const path of paths) {
    try {
      const file = openRegular(confine(place, path));
      digests.push(file && (await digestOf(file, work)));
    } catch {
      digests.push(null);
    }
    if (work.due()) await work.rest();
  }
  return digests;
}
