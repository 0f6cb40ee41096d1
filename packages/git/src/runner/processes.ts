import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { systemFolder } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";

interface Process {
  pid: number;
  parent: number;
  group: number;
}

function fromProc(): Process[] {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "latin1");
      const [, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return [{ pid: Number(name), parent: Number(parent), group: Number(group) }];
    } catch {
      return [];
    }
  });
}

function fromPs(): Process[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" });
  return [...(stdout ?? "").matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/**
 * Signals a command as a terminal would: it, and those of its descendants that stayed in its process group or in ours.
 * With `groupHasIt`, our own group got the signal already and is left out.
 */
export function signalCommand(pid: number, signal: NodeJS.Signals, groupHasIt: boolean): void {
  if (process.platform === "win32") {
    if (!groupHasIt)
      spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { cwd: systemFolder(process.env), windowsHide: true });
    return;
  }
  const table = attempt(process.platform === "linux" ? fromProc : fromPs) ?? [];
  const groupOf = (id: number) => table.find((entry) => entry.pid === id)?.group;
  const [ours, its] = [groupOf(process.pid), groupOf(pid)];
  const family = new Set([pid]);
  for (const member of family) for (const entry of table) if (entry.parent === member) family.add(entry.pid);
  for (const member of family) {
    const group = groupOf(member);
    if (group === ours ? groupHasIt : group !== its) continue;
    // It may have ended, or not be ours to signal.
    attempt(() => process.kill(member, signal));
  }
}

/**
 * Ends a process group when this process dies, however it does, until the result is called. A shell waits on a pipe
 * that only we hold, outside our own group, so that killing that does not take it along.
 */
export function endWithUs(group: number): () => void {
  if (process.platform === "win32") return () => {};
  const script = `read _ || { kill -s TERM -- -${group} && sleep 1 && kill -s KILL -- -${group}; }`;
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` };
  const watcher = spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"], detached: true, env });
  watcher.on("error", () => {}).stdin?.on("error", () => {});
  return () => void watcher.stdin?.end("\n");
}
