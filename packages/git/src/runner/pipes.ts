import { spawnSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface Pipe {
  reader: Socket;
  /** For the command. Close it once the command has its copy. */
  writer: number;
}

/**
 * Real pipes for stdout and stderr, or null where Node's own have to do. Those are sockets, on which Linux fails a
 * script's `> /dev/stderr`.
 */
export function openPipes(): [Pipe, Pipe] | null {
  if (process.platform !== "linux") return null;
  const opened: number[] = [];
  const open = (path: string, flags: number) => {
    const fd = openSync(path, flags);
    opened.push(fd);
    return fd;
  };
  const ends = (path: string) => ({
    fd: open(path, constants.O_RDONLY | constants.O_NONBLOCK),
    writer: open(path, constants.O_WRONLY),
  });
  const pipe = ({ fd, writer }: ReturnType<typeof ends>) => ({ reader: new Socket({ fd, writable: false }), writer });
  let dir: string | undefined;
  try {
    dir = mkdtempSync(join(tmpdir(), "agentpack-run-"));
    spawnSync(
      "mkfifo",
      ["out", "err"].map((name) => `${dir}/${name}`),
      { stdio: "ignore" },
    );
    const [out, err] = [ends(`${dir}/out`), ends(`${dir}/err`)];
    return [pipe(out), pipe(err)];
  } catch {
    for (const fd of opened) closeSync(fd);
    return null;
  } finally {
    if (dir) rmSync(dir, { recursive: true, force: true });
  }
}
