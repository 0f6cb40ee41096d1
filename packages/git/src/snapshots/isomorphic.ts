import { readdir, readFile, stat } from "node:fs/promises";
import type { Place } from "@agentpack/core";
import type { CommitObject, PromiseFsClient } from "isomorphic-git";
import type { Batch } from "../objects/batch.ts";
import { type ObjectType, objectId } from "../objects/id.ts";
import { shadowDir } from "../objects/shadow.ts";

// Once bundled, only the default export has the functions.
const load = async () => (await import("isomorphic-git")).default;

const ABSENT = Object.assign(new Error("no such file"), { code: "ENOENT" });
const absent = () => Promise.reject(ABSENT);

/** A file system that offers these calls and no others. */
function fsWith(calls: Partial<PromiseFsClient["promises"]>): PromiseFsClient {
  const reads = { readFile: absent, readdir: absent, readlink: absent, stat: absent, lstat: absent };
  const writes = { writeFile: absent, unlink: absent, mkdir: absent, rmdir: absent, symlink: absent };
  return { promises: { ...reads, ...writes, ...calls } };
}

export interface ObjectWriter {
  blob(blob: Uint8Array): Promise<string>;
  tree(tree: Uint8Array): Promise<string>;
  commit(commit: CommitObject): Promise<string>;
}

/** Isomorphic-git sees an empty repository whose writes go to `batch`, so it also replaces a damaged object. */
export async function objectWriter(batch: Batch): Promise<ObjectWriter> {
  const git = await load();
  const writeFile = async (path: string, deflated: Uint8Array) => batch.add(path.slice(-41).replace("/", ""), deflated);
  async function kept(writing: Promise<string>): Promise<string> {
    const oid = await writing;
    await batch.keepProgress();
    return oid;
  }
  // After a failed write it makes the folder and tries again. An error from that step would hide the real one.
  const mkdir = async () => {};
  const repository = { fs: fsWith({ writeFile, mkdir }), gitdir: "/shadow.git" };
  return {
    blob: (blob) => kept(git.writeBlob({ ...repository, blob })),
    // `writeTree` takes names as text, which loses those that are not UTF-8.
    tree: (object) => kept(git.writeObject({ ...repository, type: "tree", format: "content", object })),
    commit: (commit) => git.writeCommit({ ...repository, commit }),
  };
}

export type ObjectReader = (type: ObjectType, oid: string) => Promise<Buffer>;

/** Reads loose objects, and those that native git has packed. Throws unless the content fits its id. */
export async function objectReader(place: Place): Promise<ObjectReader> {
  const git = await load();
  const repository = { fs: fsWith({ readFile, readdir, stat }), gitdir: shadowDir(place), cache: {} };
  return async (type, oid) => {
    const { object } = await git.readObject({ ...repository, oid, format: "content" });
    if (!(object instanceof Uint8Array) || objectId(type, object) !== oid) throw new Error(`${oid} is damaged`);
    return Buffer.from(object.buffer, object.byteOffset, object.length);
  };
}
