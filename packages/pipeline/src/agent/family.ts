import type * as ChildProcess from "node:child_process";
import type * as Fs from "node:fs";

export interface System {
  fs: typeof Fs;
  childProcess: typeof ChildProcess;
}

export interface Family {
  /** Notes the descendants of the moment, which stay known when their parent is gone. */
  watch(): void;
  /** Asks them all to end, kills those that do not, and waits until none is left. */
  end(): Promise<void>;
}

/**
 * A process and all that it started: its descendants, its process group, and whatever inherited the variable `mark`.
 * The watchdog runs this function's source text, so it may use nothing from outside itself.
 */
export function familyOf({ fs, childProcess }: System, root: number, mark: string): Family {
  type Entry = { pid: number; parent: number; group: number; born: string; marked: boolean };
  const GRACE_MS = 2000;
  const GIVE_UP_MS = 15_000;
  // With the time of birth, since a pid may be used again.
  const known = new Map<number, string>();

  function proc(pid: string, file: string): string {
    try {
      return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
    } catch {
      return "";
    }
  }

  function fromProc(withMarks: boolean): Entry[] {
    return fs.readdirSync("/proc").flatMap((pid) => {
      const stat = /^\d+$/.test(pid) ? proc(pid, "stat") : "";
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      // A zombie has ended, unless it still has threads.
      if (!stat || (fields[0] === "Z" && fields[17] === "1")) return [];
      const marked = withMarks && proc(pid, "environ").includes(`${mark}=`);
      return [
        { pid: Number(pid), parent: Number(fields[1]), group: Number(fields[2]), born: fields[19] ?? "", marked },
      ];
    });
  }

  function fromPs(withMarks: boolean): Entry[] {
    const variables = withMarks ? [process.platform === "darwin" ? "-E" : "-e"] : [];
    const columns = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
    const options = { encoding: "utf8", env: { LC_ALL: "C" }, maxBuffer: 1 << 28 } as const;
    const { stdout } = childProcess.spawnSync("/bin/ps", ["-Aww", ...variables, ...columns], options);
    const rows = (stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm);
    return [...rows].map(([, pid, parent, group, born = "", rest = ""]) => {
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        born,
        marked: rest.includes(`${mark}=`),
      };
    });
  }

  function living(withMarks: boolean): number[] {
    const table = process.platform === "linux" ? fromProc(withMarks) : fromPs(withMarks);
    const members = new Set(table.filter((one) => one.marked || one.group === root || known.get(one.pid) === one.born));
    for (const { pid, born } of members) {
      known.set(pid, born);
      for (const one of table) if (one.parent === pid || one.group === pid) members.add(one);
    }
    return [...members].map(({ pid }) => pid);
  }

  function signal(pids: number[], name: NodeJS.Signals | 0): number {
    return pids.filter((pid) => {
      try {
        return process.kill(pid, name);
      } catch {
        // It has ended, or is not ours to signal.
        return false;
      }
    }).length;
  }

  async function end(): Promise<void> {
    const start = performance.now();
    let left = signal(living(true), "SIGTERM");
    let killings = 0;
    while (left > 0 && (killings === 0 || performance.now() - start < GIVE_UP_MS)) {
      await new Promise((resolve) => setTimeout(resolve, 40));
      const pids = living(true);
      const patient = performance.now() - start < GRACE_MS;
      left = patient ? pids.length : signal(pids, "SIGKILL");
      if (!patient) killings++;
    }
  }

  if (process.platform !== "win32") return { watch: () => void living(false), end };
  return {
    // Windows keeps the tree itself, for as long as its root lives.
    watch() {},
    async end() {
      if (signal([root], 0) === 0) return;
      childProcess.spawnSync("taskkill", ["/pid", String(root), "/t", "/f"], {
        cwd: process.env.SystemRoot,
        windowsHide: true,
      });
    },
  };
}
