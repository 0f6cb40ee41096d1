import { appendFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { edits, mutate } from "../../../test/mutations.ts";
import { pastHappeningSchema } from "../../core/src/model/happenings.ts";
import { agentClients } from "../src/index.ts";
import { MAX_LINE } from "../src/transcripts/lines.ts";
import { claude, codex, gemini, jsonl, only, read, readOn, saved } from "./kit.ts";

const failing = gemini.call(
  "c1",
  "run_shell_command",
  { command: "npm test" },
  "success",
  "Output: boom\nExit Code: 1",
);

/** In each, the one check fails. */
const CHATS = {
  claude: [
    claude.user("Mend the café's refunds"),
    ...claude.tool(
      "Bash",
      { command: "npm test" },
      { content: "Exit code 1\nboom", is_error: true },
      { cwd: "/far/app/web" },
    ),
    ...claude.tool("Edit", { file_path: "/far/app/a.js", new_string: "refunds" }),
    claude.agent([{ type: "text", text: "The refunds are mended." }]),
    claude.system("turn_duration"),
  ],
  codex: [
    ...[codex.meta(), codex.message("user", "Mend the refunds"), codex.asks("Mend the refunds")],
    ...codex.called("1", "shell", { cmd: "npm test", workdir: "web" }, "Exit code: 1\nOutput:\nboom"),
    codex.item("FileChange", { id: "2", changes: { "a.js": { content: "refunds" } } }),
    ...[codex.item("AgentMessage", { text: "The refunds are mended." }), codex.event("task_complete")],
  ],
  gemini: [
    gemini.header,
    gemini.message("u", "user", "Mend the refunds"),
    gemini.message("m", "gemini", "", { toolCalls: [{ ...failing, status: "scheduled" }] }),
    gemini.message("m", "gemini", "", { toolCalls: [failing] }),
    gemini.message("n", "gemini", "The refunds are mended."),
  ],
};
const CASES = Object.entries(CHATS);
const isOpen = ({ happening }) =>
  happening.type === "before-command" || (happening.type === "tool" && !happening.output);

test.each(CASES)("a %s transcript that is read while it grows gives everything once", async (client, lines) => {
  const [whole, file, bytes] = [await read(client, lines), saved([]), Buffer.from(jsonl(lines))];
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { size: "medium" }), async (cuts) => {
    const past = [];
    let cursor: string | undefined;
    for (const end of [...cuts.sort((a, b) => a - b), bytes.length]) {
      writeFileSync(file, bytes.subarray(0, end));
      const found = await readOn(client, file, { cursor });
      if (cursor) expect(found.fromStart).toBe(false);
      past.push(...found.past);
      cursor = found.cursor;
      expect(cursor ?? "").not.toMatch(/refunds|npm|boom|far|web/);
    }
    expect(past.filter((one) => !isOpen(one))).toEqual(whole.past);
  });
  await fc.assert(property, { numRuns: 40 });
});

test("an open call is given once, and its result later", async () => {
  const [call, result] = claude.tool("Bash", { command: "npm test" });
  const file = saved([call]);
  const first = await readOn("claude", file);
  const again = await readOn("claude", file, first);
  appendFileSync(file, jsonl([result]));
  const types = [first, again, await readOn("claude", file, again)].map((found) =>
    found.happenings.map(({ type }) => type),
  );
  expect(types).toEqual([["before-command"], [], ["after-command"]]);
});

test("a file that was replaced or cut short, or a damaged cursor, is read from the start", async () => {
  const file = saved([claude.user("one"), claude.user("two")]);
  const { cursor } = await readOn("claude", file);
  for (const damaged of ["", "{}", "null", cursor.slice(1)]) {
    expect((await readOn("claude", file, { cursor: damaged })).fromStart).toBe(true);
  }
  for (const texts of [["one"], ["uno", "dos", "tres"]]) {
    writeFileSync(file, jsonl(texts.map((text) => claude.user(text))));
    expect(await readOn("claude", file, { cursor })).toMatchObject({
      fromStart: true,
      happenings: texts.map((text) => ({ text })),
    });
  }
});

test("a missing file, a folder, another format or an unknown client gives nothing", async () => {
  const file = saved(CHATS.codex);
  const cases = [
    ["claude", `${file}.gone`],
    ["claude", dirname(file)],
    ["claude", "a\0b"],
    ["claude", file],
    ["constructor", file],
  ];
  for (const [client, file] of cases) expect(await agentClients("/").readTranscript({ client, file })).toBeNull();
});

test("a large file comes in pages, a huge line is skipped, and long output keeps both ends", async () => {
  const content = `first\n${"middle\n".repeat(50_000)}last`;
  const calls = Array.from({ length: 25 }, () => claude.tool("Bash", { command: "a" }, { content }));
  const found = await read("claude", [claude.user("x".repeat(MAX_LINE * 2)), ...calls.flat()]);
  expect(found.pages.length).toBeGreaterThan(3);
  expect(found.pages.reduce((sum, { skipped }) => sum + skipped.lines, 0)).toBe(1);
  expect(found.happenings).toHaveLength(25);
  expect(found.happenings[0].output).toMatch(/^first\n[\s\S]{30000,32000}\nlast$/);
});

test("a copy reads the same in any encoding and line ending, and with no last line break", async () => {
  const [{ past }, file] = [await read("claude", CHATS.claude), saved([])];
  for (const encoding of ["utf8", "utf16le"]) {
    writeFileSync(file, `\ufeff${jsonl(CHATS.claude).trim().replaceAll("\n", "\r\n")}`, encoding);
    expect((await readOn("claude", file)).past).toEqual(past);
  }
});

test.each(CASES)("torn and unknown lines in a %s transcript are counted and change nothing", async (client, lines) => {
  const clean = await read(client, lines);
  const torn = fc.nat().map((n) => jsonl([lines[0]]).slice(0, 2 + (n % 40)));
  const property = fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.oneof(torn, fc.json()))), async (noise) => {
    const mixed = [...lines];
    for (const [at, line] of noise) mixed.splice(at % (mixed.length + 1), 0, line);
    expect(await read(client, mixed)).toMatchObject({ past: clean.past, skipped: { lines: noise.length } });
  });
  await fc.assert(property, { numRuns: 30 });
});

test.each(CASES)(
  "damaged fields in a %s transcript give sound happenings, and its failure is no pass",
  async (client, lines) => {
    const file = saved([]);
    const property = fc.asyncProperty(edits, fc.context(), async (list, context) => {
      const damaged = JSON.parse(JSON.stringify(lines));
      context.log(mutate(damaged, list).join("; "));
      // These edits turn the failure into a true pass.
      fc.pre(!/"is_error":false/.test(JSON.stringify(damaged)));
      writeFileSync(file, jsonl(damaged));
      const found = await readOn(client, file);
      v.parse(v.array(pastHappeningSchema), found.past);
      expect(
        only("after-command", found).filter(({ exitCode, output }) => exitCode === 0 && output.includes("boom")),
      ).toEqual([]);
    });
    await fc.assert(property, { numRuns: 500, endOnFailure: true });
  },
);
