import type { Fields } from "../happenings/fields.ts";
import { digest, type Span, type Waiting } from "./cursor.ts";

/** Calls that never get a result must not make the cursor grow. */
const MAX_WAITING = 50;
const MAX_LINES = 8;

/** Lines that wait for a later one, such as a call for its result. They are read again when it comes. */
export class WaitingLines {
  private readonly entries: Waiting[];
  private readonly lineAt: (span: Span) => Fields;

  /** `entries` is the cursor's own list, and is changed in place. */
  constructor(entries: Waiting[], lineAt: (span: Span) => Fields) {
    this.entries = entries;
    this.lineAt = lineAt;
  }

  /** Adds a line under a name. Of many, the first and the latest stay. */
  add(name: string, span: Span): void {
    const key = digest(name);
    const known = this.entries.find((entry) => entry.key === key);
    if (!known) this.entries.push({ key, lines: [span], told: false });
    else if (known.lines.push(span) > MAX_LINES) known.lines.splice(2, 1);
    if (this.entries.length > MAX_WAITING) this.entries.shift();
  }

  peek(name: string): Fields[] {
    const key = digest(name);
    return this.entries.find((entry) => entry.key === key)?.lines.map(this.lineAt) ?? [];
  }

  drop(name: string): void {
    const key = digest(name);
    const index = this.entries.findIndex((entry) => entry.key === key);
    if (index >= 0) this.entries.splice(index, 1);
  }

  /** Each entry's lines, and a test of whether it has a given name. */
  all(): { lines: Fields[]; told: boolean; named(name: string): boolean }[] {
    return this.entries.map(({ key, lines, told }) => ({
      lines: lines.map(this.lineAt),
      told,
      named: (name) => digest(name) === key,
    }));
  }

  /** Like `all`, but gives no entry twice. */
  untold(): ReturnType<WaitingLines["all"]> {
    const fresh = this.entries.filter(({ told }) => !told);
    const found = new WaitingLines(fresh, this.lineAt).all();
    for (const entry of fresh) entry.told = true;
    return found;
  }

  clear(): void {
    this.entries.length = 0;
  }
}
