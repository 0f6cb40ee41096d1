import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { estimateTokens, lineByLineEstimate } from "./tokens.ts";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const digest = (n: number) => createHash("sha256").update(String(n)).digest();
const lines = (make: (bytes: Buffer, n: number) => string) => Array.from({ length: 90 }, (_, n) => make(digest(n), n));
const drawn = (first: number, count: number) =>
  lines((bytes) => String.fromCodePoint(...[0, 2, 4, 6, 8, 10].map((at) => first + (bytes.readUInt16BE(at) % count))));

/** The compiler's messages, as its translators wrote them. */
function translated(language: string): string[] {
  const messages = createRequire(import.meta.url)(`typescript/lib/${language}/diagnosticMessages.generated.json`);
  return Object.values<string>(messages).slice(0, 600);
}

const ENGLISH = [
  "Retrying inside the client sends the order twice, because the first request often succeeds after its timeout.",
  "Keep the public interface as it is, and do not add a dependency without asking.",
  "The cache is cleared when the user signs out, but not when the session expires.",
  "We chose a queue over a lock so that slow writers cannot starve the others.",
  "Next, write a failing test for the empty basket and then fix the rounding.",
  "The migration has to run before the new workers start, or they will read half of a table.",
];

const SAMPLES: Record<string, string[]> = {
  English: ENGLISH,
  code: read("../base/text/safe.ts").split("\n"),
  "minified JSON": JSON.stringify(JSON.parse(read("../../package.json"))).match(/.{1,80}/g) ?? [],
  "logs of hashes": lines((bytes, n) => `2025-01-02T03:04:${n}Z ${bytes.toString("hex")} built in ${bytes[0]}ms`),
  base64: lines((bytes) => bytes.toString("base64")),
  ids: lines(
    (bytes) => `[${[...bytes.subarray(0, 12)].map((b) => "0123456789abcdefghjkmnpqrstvwxyz"[b % 32]).join("")}] ok`,
  ),
  paths: lines((bytes, n) => `node_modules/.pnpm/xz@${n}.1_${bytes.toString("hex", 0, 4)}/lib/esm/utf8/idx.d.mts`),
  "rare Chinese": drawn(0x4e00, 0x5200),
  "Chinese outside the basic plane": drawn(0x20000, 0xa000),
  emoji: [...drawn(0x1f300, 0x7ff), "👩‍👩‍👧‍👦 👍🏽 🇳🇴 ❤️ 1️⃣"],
  "other scripts": [
    "Η δοκιμή απέτυχε ξανά",
    "فشل الاختبار مرة أخرى",
    "परीक्षण फिर से विफल रहा",
    "การทดสอบล้มเหลว",
    "ፈተናው አልተሳካም",
    "הבדיקה נכשלה",
  ],
  "Latin text without accents": [
    "Jaribio limeshindwa tena baada ya mabadiliko",
    "Testi kaatui uudelleen muutoksen takia",
    "Pengujian gagal lagi setelah perubahan",
  ],
  ...Object.fromEntries(
    ["zh-cn", "zh-tw", "ja", "ko", "ru", "de", "pl", "cs", "tr", "it", "fr"].map((l) => [l, translated(l)]),
  ),
};

test.each(Object.entries(SAMPLES))("three list items of %s are never undercounted", (_, sample) => {
  expect(sample.length).toBeGreaterThan(2);
  for (let at = 0; at < sample.length; at += 3) {
    const list = `- ${sample.slice(at, at + 3).join("\n- ")}`;
    expect(estimateTokens(list), list).toBeGreaterThanOrEqual(countTokens(list));
  }
});

test("English is overcounted by at most 35%", () => {
  for (const text of [ENGLISH.join("\n"), read("../../../../LICENSE").split("THE SOFTWARE")[0] ?? ""]) {
    expect(estimateTokens(text) / countTokens(text)).toBeLessThanOrEqual(1.35);
  }
});

const anyText = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.lorem());

test("the estimate is never below a quarter of the length", () => {
  fc.assert(fc.property(anyText, (text) => estimateTokens(text) >= Math.ceil(text.length / 4)));
});

test("lines cost no more together than apart", () => {
  fc.assert(
    fc.property(fc.array(anyText), (parts) => {
      const apart = parts.reduce((sum, line) => sum + estimateTokens(`${line}\n`), 0);
      return estimateTokens(parts.join("\n")) <= apart;
    }),
  );
});

test("counting line by line gives the very same estimate", () => {
  const pieces = ["\n", " ", "\r", "Retry", "a", "7f", "--", "日本", "жук", "😀"];
  const estimate = lineByLineEstimate();
  for (let n = 0; n < 10_000; n++) {
    const text = String(n).replace(/\d/g, (digit) => pieces[Number(digit)] ?? "");
    expect(estimate(text), JSON.stringify(text)).toBe(estimateTokens(text));
  }
});
