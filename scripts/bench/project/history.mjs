import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Appends to a task's ledger until it has `count` events: 35% decisions, 15% dead ends, 25% notes, 25% evidence.
 * Evidence repeats the runs that the ledger already has, so that its fingerprints are real.
 */
export function growHistory({ root, task, paths, count }, { below, id, pick, prose }) {
  const pack = join(root, ".agentpack");
  const ledger = join(pack, "tasks", task, "events.jsonl");
  const events = readFileSync(ledger, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const runs = events.filter(({ type }) => type === "evidence");
  const files = () => Array.from({ length: below(3) }, () => pick(paths));
  mkdirSync(join(pack, "tasks", task, "evidence"), { recursive: true });

  function payload(eventId) {
    const share = below(100);
    if (share < 35) return { type: "decision", text: prose(2), files: files() };
    if (share < 50) return { type: "dead-end", text: prose(), reason: prose(2), files: files() };
    if (share < 75) return { type: "note", text: prose(3) };
    const path = `tasks/${task}/evidence/${eventId}.txt`;
    writeFileSync(join(pack, path), `${prose(12)}\n`, { mode: 0o600 });
    return { ...pick(runs), path, summary: prose() };
  }

  const { seq, ts, worktree } = events.at(-1);
  const lines = Array.from({ length: count - events.length }, (_, index) => {
    const eventId = id();
    const envelope = { id: eventId, seq: seq + index + 1, ts };
    const { type, ...fields } = payload(eventId);
    return `${JSON.stringify({ ...envelope, type, worktree, ...fields, ...envelope })}\n`;
  });
  appendFileSync(ledger, lines.join(""));
}
