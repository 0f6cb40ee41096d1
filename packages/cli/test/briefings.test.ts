import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function started() {
  const repo = tempRepo({ "pay.ts": "one\n", "queue.ts": "two\n", "log.ts": "three\n" });
  const pack = await openPack(repo);
  const { passport } = await pack.startTask({ title: "Payments" });
  const id = async (written) => (await written).event.id;
  const ids = {
    decision: await id(pack.recordDecision({ text: "Retry in the queue" })),
    deadEnd: await id(pack.recordDeadEnd({ text: "Retry in the client", reason: "Charges twice" })),
    changed: await id(pack.recordSource({ path: "pay.ts", summary: "Holds the retry loop" })),
    missing: await id(pack.recordSource({ path: "queue.ts", summary: "Has no retry" })),
    replaced: await id(pack.recordSource({ path: "log.ts", summary: "Logs each retry" })),
    note: await id(pack.note({ text: "Retry limit is three" })),
  };
  await pack.note({ text: "Unrelated" });
  await pack.run({ command: ["echo", "retry"] });
  ids.evidence = (await pack.listEvidence()).evidence[0].id;
  return { repo, pack, ids, task: passport.id };
}

test("the audit and the report tell what was used, cited and has gone stale", async () => {
  const { repo, pack, ids } = await started();
  const { briefing } = repo.json("context", "build", "retry");
  expect(briefing.items.map(({ id }) => id).sort()).toEqual(Object.values(ids).sort());
  expect(briefing.markdown).toContain(`- [${ids.deadEnd}] dead-end: Retry in the client — why: Charges twice`);
  expect(briefing.markdown).not.toContain("STALE");

  repo.ok("context", "consume", briefing.id.slice(0, 6), ids.changed.slice(0, 6), ids.note, "--purpose", "Design");
  expect(repo.ok("context", "cite", briefing.id)).toContain("Cited 2 records");
  expect((await pack.auditContext()).ok).toBe(true);
  repo.ok("context", "cite", briefing.id, ids.decision);
  repo.ok("context", "consume", briefing.id, ids.deadEnd);

  repo.write({ "pay.ts": "other\n", "log.ts": "quiet\n" });
  repo.remove("queue.ts");
  await pack.recordSource({ path: "log.ts", summary: "Logs nothing" });
  await pack.recordDecision({ text: "Give up at once", supersedes: ids.decision });
  await pack.retract({ id: ids.deadEnd });

  const { ok, briefings } = repo.json("audit", "context");
  const [audit] = briefings;
  expect({ ok, citedWithoutUse: audit.citedWithoutUse }).toEqual({ ok: false, citedWithoutUse: [ids.decision] });
  expect(audit.consumed.toSorted()).toEqual([ids.changed, ids.note, ids.deadEnd].sort());
  expect(Object.fromEntries(audit.items.map(({ id, status }) => [id, status]))).toEqual({
    [ids.decision]: "superseded",
    [ids.deadEnd]: "retracted",
    [ids.changed]: "changed",
    [ids.missing]: "missing",
    [ids.replaced]: "superseded",
    [ids.evidence]: "stale",
    [ids.note]: "standing",
  });
  expect(repo.ok("audit", "context", briefing.id)).toContain(
    "7 retrieved, 3 used, 3 cited, 1 cited without use, 6 stale",
  );

  const { markdown, gaps } = await pack.report();
  expect(markdown).toContain(`- source ${ids.changed} (cited, changed): pay.ts: Holds the retry loop`);
  expect(markdown).toContain(`- dead-end ${ids.deadEnd} (used, retracted)`);
  expect(gaps.filter((gap) => gap.startsWith("The cited")).sort()).toEqual([
    `The cited decision ${ids.decision} no longer holds (superseded): Retry in the queue`,
    `The cited source ${ids.changed} no longer holds (changed): pay.ts: Holds the retry loop`,
  ]);

  const again = repo.ok("context", "build", "retry");
  expect(again).toContain(`[${ids.changed}] source (STALE: changed)`);
  expect(again).toContain(`[${ids.evidence}] evidence (STALE)`);
  expect(again).not.toMatch(new RegExp(`${briefing.id}|${ids.deadEnd}`));
});

test("only records that the budget let in can be used, and a key writes once", async () => {
  const { repo, pack, ids } = await started();
  const build = () => repo.json("context", "build", "retry", "--budget", "100", "--key", "k").briefing;
  const briefing = build();
  expect(briefing.estimatedTokens).toBeLessThanOrEqual(100);
  expect(briefing.items.length + briefing.omitted).toBe(7);
  const left = Object.values(ids).find((id) => !briefing.markdown.includes(id));
  expect(repo.json("context", "consume", briefing.id, left).error.code).toBe("unknown-id");
  expect(repo.json("context", "cite", briefing.id).error.message).toContain("was consumed");
  expect(repo.json("audit", "context", ids.note).error.code).toBe("unknown-id");

  const consume = () => repo.json("context", "consume", briefing.id, briefing.items[0].id, "--key", "k");
  const first = consume();
  await pack.note({ text: "retry retry" });
  expect([build(), consume()]).toEqual([briefing, first]);
  expect((await pack.replay({ types: ["briefing", "briefing-use"] })).total).toBe(2);
});

test("a briefing belongs to the task that built it, and a use to the task that made it", async () => {
  const { repo, pack, ids, task } = await started();
  await pack.parkTask();
  await pack.startTask({ title: "Refunds" });
  const { briefing } = repo.json("context", "build", "retry", "--task", task);
  expect(briefing.task).toBe(task);
  expect((await pack.auditContext()).briefings).toEqual([]);
  await pack.consumeBriefing({ briefing: briefing.id, ids: [ids.note] });
  expect((await pack.auditContext()).briefings).toMatchObject([{ id: briefing.id, consumed: [ids.note] }]);
  expect((await pack.report()).usedRecords).toMatchObject([{ id: ids.note, task, consumed: true, cited: false }]);
  expect((await pack.with({ task }).report()).usedRecords).toEqual([]);
});

test("a cited claim that a later one replaced no longer holds", async () => {
  const pack = await openPack(tempRepo());
  const { event } = await pack.claim({ family: "lint", outcome: "passed" });
  const { briefing } = await pack.buildBriefing({ query: "lint" });
  expect(briefing.markdown).toContain("claimed, not checked here: lint passed");
  await pack.claim({ family: "lint", outcome: "failed" });
  const { items } = await pack.citeBriefing({ briefing: briefing.id, ids: [event.id] });
  expect(items).toMatchObject([{ status: "superseded", stale: true }]);
});
