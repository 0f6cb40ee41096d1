import assert from "node:assert/strict";

/** A resume of the long task says what it is for, what went stale, and what it left out. */
export function checkResume({ objective }, markdown) {
  assert.ok(markdown.includes(objective), "the resume should give the objective");
  assert.match(markdown, /passed, stale: .*packages\//);
  assert.match(markdown, /\(changed, stale\)/);
  assert.match(markdown, /Omitted: .*\d{3,} decisions/);
}

/** Runs `work(nextText)`, and then sees that every text it took is among the ledger's last decisions, in order. */
export async function withDecisions({ json, prose }, work) {
  let count = 0;
  await work(() => `${prose()} (${count++})`);
  // The numbers tell the records apart, and redaction may have changed the prose.
  const { events } = await json("replay", "--type", "decision", "--limit", String(count));
  const numbers = events.map(({ text }) => Number(/\((\d+)\)$/.exec(text)?.[1]));
  assert.deepEqual(numbers, [...Array(count).keys()], "every decision should be in the ledger");
}
