import { readFileSync, readlinkSync } from "node:fs";

interface Process {
  parent: number;
  program: string;
  /** When it started. A later process with the same id differs in this. */
  since: string;
  ended: boolean;
}

interface System {
  /** Names the space in which process ids mean something: one boot of a machine, or one container. */
  scope(): Promise<string>;
  /** Fails if there is no such process to be seen. */
  look(pid: number): Promise<Process>;
}

const linux: System = {
  async scope() {
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").slice(0, 8);
    // A container that shows its host's /proc numbers processes in two ways.
    if (readlinkSync("/proc/self") !== String(process.pid)) throw new Error("/proc is of another namespace");
    return `${boot}.${readlinkSync("/proc/self/ns/pid").replace(/\D/g, "")}`;
  },
  async look(pid) {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The program's name may hold spaces and brackets.
    const nameEnd = stat.lastIndexOf(")");
    const [state, parent, ...rest] = stat.slice(nameEnd + 2).split(" ");
    const program = stat.slice(stat.indexOf("(") + 1, nameEnd);
    return { parent: Number(parent), program, since: rest[17] ?? "", ended: state === "Z" || state === "X" };
  },
};

async function output(program: string, args: string[]): Promise<string> {
  const { execFileSync } = await import("node:child_process");
  const env = { LC_ALL: "C", TZ: "UTC" };
  return execFileSync(program, args, { env, encoding: "utf8", timeout: 500, stdio: "pipe" }).trim();
}

const macOs: System = {
  scope: async () => (await output("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"])).slice(0, 8),
  async look(pid) {
    const line = await output("/bin/ps", ["-o", "state=,ppid=,lstart=,comm=", "-p", String(pid)]);
    const [state = "", parent, ...rest] = line.split(/\s+/);
    const since = rest.slice(1, 5).join("").replaceAll(":", "");
    return { parent: Number(parent), program: rest.slice(5).join(" "), since, ended: state.startsWith("Z") };
  },
};

const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { linux, darwin: macOs };
const SHELL = /(?:^|[/-])(?:(?:ba|da|z|k|a|fi)?sh|env|timeout|agentpack)$/;
const MAX_SHELLS = 4;

/** Names the program that ran this hook, past any shells between the two. Undefined where that cannot be told. */
export async function clientProcess(): Promise<string | undefined> {
  const system = SYSTEMS[process.platform];
  try {
    for (let [pid, shells] = [process.ppid, 0]; system && pid > 1 && shells <= MAX_SHELLS; shells++) {
      const { parent, program, since } = await system.look(pid);
      if (!SHELL.test(program)) return `${await system.scope()}:${pid}:${since}`;
      pid = parent;
    }
  } catch {
    // Core then goes by when the chat was last heard of.
  }
  return undefined;
}

/** Names this process, for an agent that runs inside it. */
export async function ownProcess(): Promise<string | undefined> {
  const system = SYSTEMS[process.platform];
  try {
    return system && `${await system.scope()}:${process.pid}:${(await system.look(process.pid)).since}`;
  } catch {
    return undefined;
  }
}

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Whether a process that `clientProcess` named still runs. Null if it is of another machine, boot or container. */
export async function isRunning(name: string): Promise<boolean | null> {
  const system = SYSTEMS[process.platform];
  const [, scope, id, since] = /^([\w.]+):([1-9]\d{0,8}):(\w+)$/.exec(name) ?? [];
  if (!system || !scope || scope !== (await system.scope().catch(() => null))) return null;
  const found = await system.look(Number(id)).catch(() => null);
  if (found) return found.since === since && !found.ended;
  // Another user's process may be hidden.
  return isGone(Number(id)) ? false : null;
}
