export const TASK = "task_20260101_demo_a1";

export const note = (id, seq = 1, text = id) => ({ id, seq, ts: "2026-01-01T00:00:00.000Z", type: "note", text });

/** `line` is one event, `evidence` adds a new file, and `wide` touches two ledgers, a pointer and a replaced file. */
export function changeFor(kind, id, seq = 1, size = 0) {
  const append = [{ ledger: null, events: [note(id, seq, "x".repeat(size))] }];
  if (kind === "line") return { append };
  if (kind === "evidence") return { append, files: [{ path: `evidence/${id}.txt`, text: id }] };
  return {
    append: [{ ledger: TASK, events: [note(`${id}-a`, seq), note(`${id}-b`, seq)] }, ...append],
    pointers: { ".": `task_${id}` },
    files: [{ path: "exports/last.txt", text: id }],
  };
}
