import { appendFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { note } from "../../test/changes.ts";
import { packIn } from "../../test/kit.ts";
import { findInLedger } from "./find.ts";

// U+0A0A and U+0100 hold the bytes of a UTF-16 line break, and some readers break lines at U+2028 and U+0085.
const awkward = fc.string({ unit: fc.constantFrom(...'\n\r\0"\\\u2028\u0085\u0a0a\u0a00\u0100\ufeff\ufffd😀é') });
const notes = fc
  .array(fc.oneof(fc.string({ unit: "binary" }), awkward), { minLength: 1 })
  .map((texts) => texts.map((text, n) => note(`e${n}`, n + 1, text)));

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  utf16le: (text) => Buffer.from(text, "utf16le"),
  utf16be: (text) => Buffer.from(text, "utf16le").swap16(),
};

test("events read the same in any encoding and line ending, at once or from cursors, and so does the next", async () => {
  const { store, ledger, add } = await packIn();
  const saved = fc.tuple(
    fc.constantFrom(...Object.keys(ENCODINGS)),
    fc.constantFrom("", "\ufeff"),
    fc.constantFrom("\n", "\r\n", "\n\n"),
  );
  const property = fc.asyncProperty(notes, saved, async (events, [encoding, mark, ending]) => {
    writeFileSync(ledger, ENCODINGS[encoding](mark));
    let [seen, cursor] = [[], undefined];
    for (const event of events) {
      appendFileSync(ledger, ENCODINGS[encoding](JSON.stringify(event) + ending));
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
