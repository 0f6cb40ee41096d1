import { lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../disk/errors.ts";
import { packPath } from "../layout.ts";
import { isGone, ownerOf, uniqueName } from "./owner.ts";

export const HEARTBEAT_MS = 1000;
const SILENCE_MS = 20_000;

const stamp = (packDir: string): string => `.${statSync(packDir, { bigint: true }).ino.toString(36)}`;

/** A token names its pack, because a copy of the project may hold one that its living owner will never remove. */
export const newToken = (packDir: string, label?: string): string =>
  uniqueName() + (label ? `.${label}` : "") + stamp(packDir);

export const labelOf = (token: string): string => token.split(".").slice(1, -1).join(".");

export function holderOf(token = ""): string {
  const owner = ownerOf(token);
  return owner ? `process ${owner.pid} on ${owner.host}` : "another process";
}

function isStale(packDir: string, folder: string, token: string): boolean {
  const owner = ownerOf(token);
  const beat = unlessMissing(() => lstatSync(join(packDir, folder, token)).mtimeMs);
  if (!owner || beat === null || isGone(owner, beat, SILENCE_MS)) return true;
  return !token.endsWith(stamp(packDir)) && Date.now() - beat > SILENCE_MS;
}

/** Names are unique, so no race can remove the wrong token. */
export const evict = (path: string): void => rmSync(path, { force: true, recursive: true });

/** The tokens of living processes in a folder of the pack. Needs no write access, unless `onDead` does. */
export const liveTokens = (packDir: string, folder: string, onDead?: (path: string) => void): string[] =>
  (unlessMissing(() => readdirSync(packPath(packDir, folder))) ?? []).filter((token) => {
    const stale = isStale(packDir, folder, token);
    if (stale) onDead?.(join(packDir, folder, token));
    return !stale;
  });
