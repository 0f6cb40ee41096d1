import { execFileSync } from "node:child_process";
import { arch, availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";

export function describeMachine() {
  const git = execFileSync("git", ["--version"], { encoding: "utf8" }).trim().replace(" version", "");
  const processor = `${cpus()[0]?.model.trim() ?? "Unknown processor"}, ${availableParallelism()} cores`;
  const memory = `${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  const system = `${type()} ${release()} ${arch()}, Node ${process.versions.node}, ${git}`;
  return `${processor}, ${memory}, load ${loadavg()[0].toFixed(1)}\n${system}`;
}

const line = (name, ...cells) => name.padEnd(20) + cells.map((cell) => cell.padStart(12)).join("");

export const heading = () => line("scenario", "ms", "range", "node -e 0", "multiple", "target");

export function row({ name, target }, { ms, fastest, slowest, baseline }) {
  const multiple = ms / baseline;
  const range = `${fastest.toFixed(0)}-${slowest.toFixed(0)}`;
  const cells = [ms.toFixed(1), range, baseline.toFixed(1), multiple.toFixed(2), String(target ?? "-")];
  return line(name, ...cells) + (multiple > target ? "  MISSED" : "");
}
