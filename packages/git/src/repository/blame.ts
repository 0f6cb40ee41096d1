import type { BlamedLine, Place } from "@agentpack/core";
import { git } from "./native.ts";

// A repository's settings may name a program that converts text, or a file that is missing.
const BLAME = ["-c", "core.quotePath=false", "blame", "--incremental", "-w", "--no-textconv", "--ignore-revs-file="];

export async function blame(place: Place, path: string, from: number, to: number): Promise<Map<number, BlamedLine>> {
  const output = place.git ? await git(place.root, [...BLAME, `-L${from},${to}`, "--", path]) : null;
  const entries = Buffer.from(output ?? "", "latin1")
    .toString()
    .matchAll(/^([\da-f]{40,}) \d+ (\d+) (\d+)\n([\s\S]*?)^filename (.*)/gm);
  const [lines, commits] = [new Map<number, BlamedLine>(), new Map<string, string>()];
  for (const [, commit = "", first, count, told = "", name = ""] of entries) {
    // Git describes a commit only where it first names it.
    const about = commits.get(commit) ?? told;
    commits.set(commit, about);
    if (/^0+$/.test(commit)) continue;
    const time = Number(/^committer-time (\d+)/m.exec(about)?.[1]) * 1000;
    const line = { commit, time, subject: /^summary (.*)/m.exec(about)?.[1] ?? "", path: name };
    for (let step = 0; step < Number(count); step++) lines.set(Number(first) + step, line);
  }
  return lines;
}
