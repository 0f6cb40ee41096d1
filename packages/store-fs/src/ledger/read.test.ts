import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { note } from "../../test/changes.ts";
import { ids, packIn } from "../../test/kit.ts";

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const many = (count) => Array.from({ length: count }, (_, n) => lines(note(`e${n}`, n, `text ${n}`))).join("");
const journal = (at, ...events) => ({
  ".agentpack/journal.json": JSON.stringify({ append: [{ ledger: null, at, events }], pointers: {}, files: [] }),
});

test("a torn line is reported once, is kept, and does not swallow the next", async () => {
  const { store, add, ledger } = await packIn();
  const torn = `${lines(note("a"))}{"id":"b","se`;
  writeFileSync(ledger, torn);
  const damaged = [{ file: ledger, line: 2, problem: "it is cut short" }];
  const first = await store.read(null);
  expect(first.damaged).toEqual(damaged);
  await add("c");
  appendFileSync(ledger, "oops\n");
  const next = await store.read(null, first.cursor);
  expect(next).toMatchObject({ events: [{ id: "c" }], fromStart: false, damaged: [{ line: 4 }] });
  expect((await store.read(null)).damaged[0]).toEqual(damaged[0]);
  expect(readFileSync(ledger, "utf8").startsWith(`${torn}\n`)).toBe(true);
});

test("each damaged line costs only itself", async () => {
  const { store, ledger } = await packIn();
  writeFileSync(ledger, `${"\0".repeat(40)}\n[]\n${lines({ ...note("x"), text: 1 }, note("a"))}`);
  const page = await store.read(null);
  expect(ids(page)).toEqual(["a"]);
  expect(page.damaged.map(({ line }) => line)).toEqual([1, 2, 3]);
  expect(page.damaged[2].problem).toContain('"text"');
});

test.each([
  ["a BOM, CRLF and blank lines", (text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`],
  ["no last newline", (text) => text.trimEnd()],
])("a ledger saved with %s is read, searched and appended to", async (_how, save) => {
  const { store, commit, ledger } = await packIn();
  const events = ["a", "b", "c"].map((id) => note(id, 1, "\u0a05\u0100\u0a05 🎒"));
  writeFileSync(ledger, save(lines(events[0], events[1])));
  const { cursor } = await store.read(null);
  await commit({ append: [{ ledger: null, events: [events[2]] }] });
  expect(await store.read(null)).toMatchObject({ events, damaged: [] });
  expect(await store.read(null, cursor)).toMatchObject({ events: [events[2]], fromStart: false });
  for (const event of events) expect(await store.find(null, event.id)).toEqual([event]);
});

test("a line in another encoding is reported as that", async () => {
  const { store, ledger } = await packIn();
  writeFileSync(ledger, lines(note("a", 1, "café"), note("b", 2, "tea")), "latin1");
  const damaged = [{ line: 1, problem: "it is not valid UTF-8" }];
  expect(await store.read(null)).toMatchObject({ events: [{ id: "b" }], damaged });
});

test("a ledger saved as UTF-16 is refused, and nothing is added to it", async () => {
  const { store, add, ledger } = await packIn();
  const wide = Buffer.from(`\uFEFF${lines(note("a"))}`, "utf16le");
  for (const bytes of [wide, Buffer.from(wide).swap16()]) {
    writeFileSync(ledger, bytes);
    await expect(store.read(null)).rejects.toThrow("saved as UTF-16");
    await expect(add("b")).rejects.toThrow("saved as UTF-16");
    expect(readFileSync(ledger)).toEqual(bytes);
  }
});

test("a ledger cut at any byte keeps its whole lines and the next append", async () => {
  const { store, add, ledger } = await packIn();
  const text = lines(note("a", 1, "日本"), note("b", 2, "🎒"));
  const cutAnywhere = fc.asyncProperty(fc.nat(200), async (cut) => {
    const kept = Buffer.from(`\uFEFF${text}`).subarray(0, cut);
    writeFileSync(ledger, kept);
    const first = await store.read(null);
    await add("c");
    const whole = ["a", "b"].slice(0, kept.toString().split("}").length - 1);
    const next = await store.read(null, first.cursor);
    expect(ids(first)).toEqual(whole);
    expect(ids(next)).toEqual(next.fromStart ? [...whole, "c"] : ["c"]);
  });
  await fc.assert(cutAnywhere);
});

test("lines that cross blocks, or are longer than one, are read and found", async () => {
  const { store, ledger } = await packIn();
  writeFileSync(ledger, many(8000) + lines(note("big", 1, "é".repeat(700_000)), note("last")));
  expect(await store.read(null)).toMatchObject({ events: { length: 8002 }, damaged: [] });
  expect(await store.find(null, "e")).toHaveLength(8000);
  expect((await store.find(null, "big"))[0].text).toHaveLength(700_000);
});

test.each([
  ["shortened", (text) => text.replace("text 7", "")],
  ["lengthened", (text) => text.replace("text 7", "text seven")],
  ["edited far from its end, to the same length", (text) => text.replace("text 7", "xxxxxx")],
  ["emptied", () => ""],
])("a ledger that was %s is read from the start", async (_how, edit) => {
  const { store, ledger } = await packIn();
  writeFileSync(ledger, many(2000));
  const { cursor } = await store.read(null);
  writeFileSync(ledger, edit(many(2000)));
  expect(await store.read(null, cursor)).toEqual(await store.read(null));
});

test("a cursor survives copying the project", async () => {
  const pack = await packIn();
  await pack.add("a");
  const { cursor } = await pack.store.read(null);
  const target = folder(tempDir());
  cpSync(pack.root, target.root, { recursive: true });
  const copy = await packIn(target);
  expect(await copy.store.read(null, cursor)).toMatchObject({ events: [], fromStart: false });
  await copy.add("b");
  expect(await copy.store.read(null, cursor)).toMatchObject({ events: [{ id: "b" }], fromStart: false });
});

test("a reader that saw a pending change starts over only if it was rolled back", async () => {
  const pack = await packIn();
  pack.write(journal(0, note("a")));
  const kept = await pack.store.read(null);
  await pack.store.transact(async () => {});
  expect(await pack.store.read(null, kept.cursor)).toMatchObject({ fromStart: false });
  pack.write(journal(lines(note("a")).length, note("b")));
  const undone = await pack.store.read(null);
  expect(ids(undone)).toEqual(["a", "b"]);
  rmSync(pack.path(".agentpack/journal.json"));
  expect(await pack.store.read(null, undone.cursor)).toMatchObject({ events: [{ id: "a" }], fromStart: true });
});

test("a pending change is completed once, even if the ledger was edited since the crash", async () => {
  const pack = await packIn();
  writeFileSync(pack.ledger, `\r\n${lines(note("a"))}`);
  pack.write(journal(0, note("a"), note("b")));
  await pack.add("c");
  expect(ids(await pack.store.read(null))).toEqual(["a", "b", "c"]);
});
