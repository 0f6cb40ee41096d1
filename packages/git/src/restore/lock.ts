import { hash, randomBytes } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentpackError, type Place } from "@agentpack/core";
import { errno, isMissing, writeFailure } from "../errno.ts";
import { attempt } from "./attempt.ts";
import { lockDir } from "./places.ts";

const WAIT_MS = 60_000;
const SILENCE_MS = 20_000;

/** Process ids mean the same only on one host, in one namespace. */
const realm = () => hash("sha1", `${hostname()} ${attempt(() => readlinkSync("/proc/self/ns/pid"))}`).slice(0, 12);

/** When a process started, where the system tells. It sets a process apart from a later one with its id. */
function birthOf(pid: number): string {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? "ended" : (fields?.[19] ?? "");
}

function isAlive(dir: string, token: string): boolean {
  const [pid, where, birth] = token.split("-");
  if (where !== realm()) return Date.now() - (attempt(() => statSync(join(dir, token)).mtimeMs) ?? 0) < SILENCE_MS;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errno(error) !== "EPERM") return false;
  }
  return ["", birth].includes(birthOf(Number(pid)));
}

export function isRunning(place: Place): boolean {
  const dir = lockDir(place);
  return attempt(() => readdirSync(dir))?.some((token) => isAlive(dir, token)) ?? false;
}

/** Each contender puts its token down and then looks for others, so two never both find themselves alone. */
function rivalOf(dir: string, own: string): string | undefined {
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    writeFileSync(join(dir, own), "", { mode: 0o600 });
  } catch (error) {
    // The last holder has just removed the folder.
    if (isMissing(error)) return "unknown";
    throw error;
  }
  for (const token of readdirSync(dir).filter((name) => name !== own)) {
    const alive = isAlive(dir, token);
    rmSync(join(dir, alive ? own : token), { force: true });
    if (alive) return token;
  }
  return undefined;
}

async function acquire(dir: string, own: string, waitMs: number): Promise<void> {
  const deadline = Date.now() + waitMs;
  for (let rival = rivalOf(dir, own); rival; rival = rivalOf(dir, own)) {
    if (Date.now() >= deadline) {
      const message = `Process ${rival.split("-")[0]} is restoring this worktree, so nothing was changed.`;
      throw new AgentpackError("locked", message, "Try again when it has finished, or end it if it is stuck.");
    }
    await sleep(10 + Math.random() * 40);
  }
}

export async function exclusively<T>(place: Place, work: () => Promise<T>, waitMs: number = WAIT_MS): Promise<T> {
  const dir = lockDir(place);
  const own = [process.pid, realm(), birthOf(process.pid), randomBytes(6).toString("hex")].join("-");
  await acquire(dir, own, waitMs).catch((error) => {
    throw writeFailure(error, place.packDir);
  });
  const heartbeat = setInterval(() => attempt(() => utimesSync(join(dir, own), new Date(), new Date())), 1000).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    attempt(() => rmSync(join(dir, own)));
    attempt(() => rmdirSync(dir));
  }
}
