import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { byteText } from "../../base/text/decode.ts";
import type { FileVersion } from "../../model/ports/transfer.ts";
import { damaged } from "./schema.ts";

export const LINK = "120000";

export const modeOf = (version: string): string => version.slice(0, 6);
export const blobOf = (version: string): string => version.slice(7);
export const latest = (versions: FileVersion[]): FileVersion => versions.at(-1) ?? null;

export const toBase64 = (bytes: Uint8Array): string => btoa(byteText(bytes));

export function fromBase64(encoded: string): Uint8Array {
  let text: string;
  try {
    text = atob(encoded);
  } catch {
    throw damaged("one of its git objects cannot be decoded");
  }
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export const objectId = (type: "blob" | "tree", bytes: Uint8Array): string =>
  bytesToHex(
    sha1
      .create()
      .update(new TextEncoder().encode(`${type} ${bytes.length}\0`))
      .update(bytes)
      .digest(),
  );

interface TreeEntry {
  mode: string;
  name: string;
  id: string;
}

export function* entriesOf(tree: Uint8Array): Generator<TreeEntry> {
  const decoder = new TextDecoder();
  for (let at = 0; at < tree.length; ) {
    const id = tree.indexOf(0, at) + 1;
    if (id === 0 || id + 20 > tree.length) throw damaged("one of its manifests is no git tree");
    const [mode = "", ...name] = decoder.decode(tree.subarray(at, id - 1)).split(" ");
    yield { mode, name: name.join(" "), id: bytesToHex(tree.subarray(id, id + 20)) };
    at = id + 20;
  }
}

/** How many entries a git tree has, and the ids of its folders. */
export function readTree(bytes: Uint8Array): { entries: number; folders: string[] } {
  const tree = { entries: 0, folders: [] as string[] };
  for (let at = 0; at < bytes.length; tree.entries++) {
    const id = bytes.indexOf(0, at) + 1;
    if (id === 0 || id + 20 > bytes.length) throw damaged("one of its manifests is no git tree");
    if (byteText(bytes.subarray(at, at + 6)) === "40000 ") tree.folders.push(bytesToHex(bytes.subarray(id, id + 20)));
    at = id + 20;
  }
  return tree;
}
