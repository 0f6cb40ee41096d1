import { createHash, type Hash, hash } from "node:crypto";

export type ObjectType = "blob" | "tree" | "commit";

export const isObjectId = (text: string): boolean => /^[0-9a-f]{40}$/.test(text);

export const objectHeader = (type: ObjectType, size: number): string => `${type} ${size}\0`;

export const withHeader = (type: ObjectType, content: Uint8Array): Buffer =>
  Buffer.concat([Buffer.from(objectHeader(type, content.length)), content]);

/** A hash that gives git's id of an object, once it has been fed the content. */
export const objectHash = (type: ObjectType, size: number): Hash => createHash("sha1").update(objectHeader(type, size));

export const objectId = (type: ObjectType, content: Uint8Array): string =>
  objectHash(type, content.length).update(content).digest("hex");

/** The id of an object that already has its header. For a small one this is much quicker than making a `Hash`. */
export const idOfWhole = (object: Uint8Array): string => hash("sha1", object);
