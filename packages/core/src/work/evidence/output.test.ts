import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../../base/redaction/redactor.ts";
import { keepOutput } from "./output.ts";

const MIB = 1024 * 1024;
const KEY = `ghp_${"Q".repeat(36)}`;
const redact = createRedactor({ environment: { TWO_LINES: "QQ1\nQQ2" }, names: ["TWO_LINES"], patterns: [] });

/** Writes to stdout, or to stderr what is wrapped in an array. */
function kept(...writes: (string | Buffer | [string])[]) {
  const keeper = keepOutput(redact);
  for (const write of writes) {
    if (Array.isArray(write)) keeper.write(Buffer.from(write[0]), "stderr");
    else keeper.write(Buffer.from(write), "stdout");
  }
  return keeper.finish();
}

const chunks = (bytes: Buffer, size: number) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
const filler = (bytes: number) => "all is well now\n".repeat(bytes / 16);

test("both streams are kept in their order", () => {
  expect(kept("a\n", ["b\n"], "c")).toEqual({ text: "a\nb\nc", bytes: 5, cut: false });
});

test("exactly 1 MiB is kept whole", () => {
  expect(kept(filler(MIB))).toEqual({ text: filler(MIB), bytes: MIB, cut: false });
});

test("long output keeps its head, its tail and the failures between, even among noise", () => {
  const noise = Array.from({ length: 20_000 }, (_, n) => `handled error ${n}\n`).join("");
  const { text, cut } = kept("first\n", filler(MIB), noise, `FAIL pay.test.ts ${KEY}\n`, filler(3 * MIB), "last\n");
  expect(cut).toBe(true);
  expect(text).toMatch(/^first\n.*\n\[output cut: .*\nFAIL pay.test.ts \[REDACTED\]\n\[end of cut\]\n.*\nlast\n$/s);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MIB);
});

test.each(["x", "漢", "😀", "QQ1\nQQ2 ", "FAIL 漢\n"])(
  "the limit holds in bytes after redaction, for a flood of %j",
  (unit) => {
    for (const size of [MIB - 16, 5 * MIB]) {
      const { text } = kept(unit.repeat(size / Buffer.byteLength(unit)));
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MIB);
      expect(Buffer.byteLength(text)).toBeGreaterThan(MIB * 0.8);
      expect(/\ufffd|QQ/.test(text)).toBe(false);
    }
  },
);

test("colours and progress redraws are gone", () => {
  expect(kept("\x1b[3", "1mred\x1b[0m\r\n", "10%\r50%", "\r\x1b[Kdone\n", "ab\b\bcd\n").text).toBe("red\ndone\ncd\n");
  expect(kept("top\n1 of 2\n", "\x1b[1A\x1b[2K2 of 2\n").text).toBe("top\n2 of 2\n");
  expect(kept("working\r".repeat(MIB), "done\n")).toMatchObject({ text: "done\n", cut: false });
});

test("a secret is whole again after chunks, colours and the other stream broke it up", () => {
  const pieces = [...`${KEY.slice(0, 9)}\x1b[1m${KEY.slice(9)}\n`].flatMap((char): (string | [string])[] => [
    char,
    ["\n"],
  ]);
  expect(kept(...pieces).text.trim()).toBe("[REDACTED]");
  expect(kept("one\n", ["two\n"], "QQ1\n", ["three\n"], "QQ2\n", ["four\n"], "five\n").text).toBe(
    "one\ntwo\n[REDACTED]\nthree\nfour\nfive\n",
  );
});

const fence = (word: string) => `-----${word} PRIVATE ${"KEY"}-----\n`;
test.each([
  ["keys on one line", `${KEY},error,`],
  ["quoted passwords on one line", 'password="QQ error QQ QQ" '],
  ["private keys", `${fence("BEGIN")}${`${"Q".repeat(30)}+FAIL+${"Q".repeat(28)}\n`.repeat(20)}${fence("END")}`],
])("no part of a secret survives at a cut: %s", (_, unit) => {
  for (const size of [4099, 65_536]) {
    const { text, cut } = kept(...chunks(Buffer.from(unit.repeat((2.5 * MIB) / unit.length)), size));
    expect(cut).toBe(true);
    expect(text.match(/.{0,40}(?:Q|ghp).{0,40}/)?.[0]).toBeUndefined();
  }
});

test.each([
  ["UTF-8 with a BOM", Buffer.from("\ufefftest café 😀\n")],
  ["UTF-16", Buffer.from("\ufefftest café 😀\r\n", "utf16le")],
  ["big-endian UTF-16", Buffer.from("\ufefftest café 😀\n", "utf16le").swap16()],
])("%s is read in chunks of any size", (_, bytes) => {
  for (let size = 1; size <= bytes.length; size++) expect(kept(...chunks(bytes, size)).text).toBe("test café 😀\n");
});

test("programs that write different encodings share one log", () => {
  expect(kept("naïve\n", Buffer.from("café\n", "latin1"), "señor\n").text).toBe("naïve\ncaf\ufffd\nseñor\n");
});

test("binary data is marked, and the text around it stays", () => {
  const noise = Buffer.concat(Array.from({ length: 300 }, (_, n) => createHash("sha512").update(`${n}`).digest()));
  expect(kept(Buffer.concat([Buffer.from("before\n"), noise, Buffer.from("\nafter\n")])).text).toBe(
    "before\n[binary output omitted]\nafter\n",
  );
  expect(kept(Buffer.alloc(3 * MIB)).text).toBe("[binary output omitted]\n");
  expect(kept("src/one.ts\0src/two.ts\0").text).toBe("src/one.ts\nsrc/two.ts\n");
});

test("any bytes become text that is safe to print", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), (writes) => {
      expect(kept(...writes.map((bytes) => Buffer.from(bytes))).text).not.toMatch(/(?![\n\t])\p{Cc}|\p{Cs}/u);
    }),
  );
});
