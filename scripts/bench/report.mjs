import { execFileSync } from "node:child_process";
import { arch, availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";

export function describeMachine() {
  const git = execFileSync("git", ["--version"], { encoding: "utf8" }).trim().replace(" version", "");
  const processor = `${cpus()[0]?.model.trim() ?? "Unknown processor"}, ${availableParallelism()} cores`;
  const memory = `${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  const system = `${type()} ${release()} ${arch()}, Node ${process.versions.node}, ${git}`;
  return `${processor}, ${memory}, load ${loadavg()[0].toFixed(1)}\n${system}`;
}

export const line = (name, ...cells) => name.padEnd(20) + cells.map((cell) => cell.padStart(13)).join("");

export function heading({ beside, maxMegabytes }) {
  const more = maxMegabytes ? ["CPU multiple", "peak MB", "target MB", "runs"] : [];
  return line("scenario", "ms", "range", beside ?? "node -e 0", "multiple", "target", ...more);
}

export function row({ name, target, maxMegabytes }, result) {
  const { ms, fastest, slowest, baseline, cpuMultiple, megabytes, runs } = result;
  const multiple = ms / baseline;
  const range = `${fastest.toFixed(0)}-${slowest.toFixed(0)}`;
  const cells = [ms.toFixed(1), range, baseline.toFixed(1), multiple.toFixed(2), String(target ?? "-")];
  if (maxMegabytes) cells.push(cpuMultiple.toFixed(2), megabytes.toFixed(0), String(maxMegabytes), String(runs));
  return line(name, ...cells) + (multiple > target || megabytes >= maxMegabytes ? "  MISSED" : "");
}
