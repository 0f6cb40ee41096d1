import { appendFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { note } from "../../test/changes.ts";
import { packIn } from "../../test/kit.ts";
import { findInLedger } from "./find.ts";

// Some readers break lines at U+2028 and U+0085.
const awkward = fc.string({ unit: fc.constantFrom(...'\n\r\0"\\\u2028\u0085\u0a0a\u0a00\u0100\ufeff\ufffd😀é') });
const notes = fc
  .array(fc.oneof(fc.string({ unit: "binary" }), awkward), { minLength: 1 })
  .map((texts) => texts.map((text, n) => note(`e${n}`, n + 1, text)));

test("events read the same with any BOM and line ending, at once or from cursors, and so does the next", async () => {
  const { store, ledger, add } = await packIn();
  const saved = fc.tuple(fc.constantFrom("", "\ufeff"), fc.constantFrom("\n", "\r\n", "\n\n"));
  const property = fc.asyncProperty(notes, saved, async (events, [mark, ending]) => {
    writeFileSync(ledger, mark);
    let [seen, cursor] = [[], undefined];
    for (const event of events) {
      appendFileSync(ledger, JSON.stringify(event) + ending);
      const page = await store.read(null, cursor);
      [seen, cursor] = [[...(page.fromStart ? [] : seen), ...page.events], page.cursor];
    }
    expect(seen).toEqual(events);
    await add("next");
    expect(await store.read(null)).toMatchObject({ events: [...events, { id: "next" }], damaged: [] });
  });
  await fc.assert(property, { numRuns: 60 });
});

test("any bytes in place of any line cost that line only, and are reported with its number", async () => {
  const { store, ledger } = await packIn();
  const bytes = fc.oneof(
    fc.uint8Array().map((some) => some.filter((byte) => byte !== 10)),
    fc.array(fc.constantFrom(0, 0x7b, 0xfe, 0xff)),
    fc.constantFrom(
      [0xff, 0xfe],
      [0xfe, 0xff],
      [0x7b, 0, 0x22, 0, 0x69, 0, 0x64, 0, 0x22, 0, 0x3a, 0, 0x22, 0, 0x65, 0],
    ),
    fc.json().map((json) => Buffer.from(json)),
  );
  const property = fc.asyncProperty(notes, fc.nat(), bytes, async (events, where, damage) => {
    const at = where % (events.length + 1);
    const lines = events.map((event) => Buffer.from(`${JSON.stringify(event)}\n`));
    writeFileSync(ledger, Buffer.concat(lines.toSpliced(at, 0, Buffer.from([...damage, 0x21, 10]))));
    expect(await store.read(null)).toMatchObject({ events, damaged: [{ line: at + 1 }] });
    expect(findInLedger(ledger, "e")).toEqual(events);
  });
  await fc.assert(property, { numRuns: 400 });
});

test("pages under a limit add up to the whole ledger, with its damage and its cursor", async () => {
  const { store, ledger } = await packIn();
  const lines = fc.array(fc.option(fc.nat(150_000), { freq: 8 }), { minLength: 8, maxLength: 30 });
  let early = 0;
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 6 }), async (sizes, limit) => {
    const texts = sizes.map((size, n) => (size === null ? "{" : JSON.stringify(note(`e${n}`, n, "é".repeat(size)))));
    writeFileSync(ledger, `\ufeff${texts.join("\n")}`);
    const pages = [await store.read(null, undefined, limit)];
    while (pages.at(-1).more) pages.push(await store.read(null, pages.at(-1).cursor, limit));
    early += pages.length - 1;
    expect({
      events: pages.flatMap(({ events }) => events),
      damaged: pages.flatMap(({ damaged }) => damaged),
      fromStart: pages.filter(({ fromStart }) => fromStart).length === 1,
      cursor: pages.at(-1).cursor,
    }).toEqual(await store.read(null));
  });
  await fc.assert(property, { numRuns: 20 });
  expect(early).toBeGreaterThan(20);
});
