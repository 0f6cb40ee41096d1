import { lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { LOCK, packPath } from "../layout.ts";
import { isGone, ownerOf, uniqueName } from "./owner.ts";

export const HEARTBEAT_MS = 1000;
const SILENCE_MS = 20_000;

const stamp = (packDir: string): string => `.${statSync(packDir, { bigint: true }).ino.toString(36)}`;

/** A token names its pack, because a copy of the project may hold one that its living owner will never remove. */
export const newToken = (packDir: string): string => uniqueName() + stamp(packDir);

function isStale(packDir: string, token: string): boolean {
  const owner = ownerOf(token);
  const beat = unlessMissing(() => lstatSync(join(packDir, LOCK, token)).mtimeMs);
  if (!owner || beat === null || isGone(owner, beat, SILENCE_MS)) return true;
  return !token.endsWith(stamp(packDir)) && Date.now() - beat > SILENCE_MS;
}

const tokens = (packDir: string): string[] => unlessMissing(() => readdirSync(packPath(packDir, LOCK))) ?? [];

/** The token of the lock's living holder. Needs no write access. */
export const liveToken = (packDir: string): string | undefined =>
  tokens(packDir).find((token) => !isStale(packDir, token));

/** Removes a dead holder's token, and returns a living holder's. Names are unique, so no race can remove the wrong one. */
export function evictDead(packDir: string): string | undefined {
  for (const token of tokens(packDir)) {
    if (!isStale(packDir, token)) return token;
    rmSync(join(packDir, LOCK, token), { force: true, recursive: true });
  }
  return undefined;
}

export function lockedError(packDir: string, timeoutMs: number): AgentpackError {
  const owner = ownerOf(liveToken(packDir) ?? "");
  const holder = owner ? `process ${owner.pid} on ${owner.host}` : "another writer";
  return new AgentpackError(
    "locked",
    `The pack at ${packDir} is locked by ${holder}. Waited ${timeoutMs / 1000} s; this write was not made.`,
    `Try again. If ${holder} is paused or stuck, resume it or end it: its lock is then taken over.`,
  );
}
