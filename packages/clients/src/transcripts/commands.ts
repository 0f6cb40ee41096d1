import type { Input } from "@agentpack/core";
import { clip, detached } from "./clip.ts";

export type Ran = Input<"importChat">["commands"][number];

const MAX_COUNT = 4000;
const MAX_CHARS = 12 << 20;
const MAX_COMMAND = 64 << 10;
const ONLY_LOOKS = /^(?:ls|cat|head|tail|nl|sed|grep|rg|find|wc|pwd|echo|git)\b[^;&|\n`(]*$/;

const size = ({ call, command, dir, output }: Ran): number => call.length + command.length + dir.length + output.length;

/** A chat's shell commands, one for each call, in bounded memory. */
export class Commands {
  /** How many did not fit. */
  dropped = 0;
  private readonly byCall = new Map<string, Ran>();
  private chars = 0;

  has(call: string): boolean {
    return this.byCall.has(call);
  }

  /** Replaces what was known of the same call. */
  add(ran: Ran): void {
    // A clipped command could mean something else than the one that ran.
    if (ran.command.length > MAX_COMMAND) {
      this.dropped++;
      return;
    }
    const kept = { ...ran, command: detached(ran.command), output: clip(ran.output, 8000, 24_000) };
    this.remove(ran.call);
    this.byCall.set(ran.call, kept);
    this.chars += size(kept);
    if (this.over(1)) this.makeRoom();
  }

  remove(call: string): void {
    const known = this.byCall.get(call);
    if (known) this.chars -= size(known);
    this.byCall.delete(call);
  }

  oldestFirst(): Ran[] {
    return [...this.byCall.values()].sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  }

  private over(share: number): boolean {
    return this.byCall.size > MAX_COUNT * share || this.chars > MAX_CHARS * share;
  }

  /** First to go are commands that only look around, then those that were run again, then the oldest. */
  private makeRoom(): void {
    const all = this.oldestFirst();
    const latest = new Set(new Map(all.map((ran) => [`${ran.dir}\0${ran.command}`, ran])).values());
    const looks = all.filter(({ command }) => ONLY_LOOKS.test(command));
    for (const { call } of new Set([...looks, ...all.filter((ran) => !latest.has(ran)), ...all])) {
      if (!this.over(0.75)) return;
      this.remove(call);
      this.dropped++;
    }
  }
}
