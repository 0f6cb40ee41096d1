import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { withoutParts, withParts } from "./edit.ts";
import { INSTRUCTIONS } from "./guide.ts";

const hook = { type: "command", command: "exec '/p/.agentpack/bin/agentpack' hook claude" };
const PARTS = [
  { kind: "entry", path: ["mcpServers", "agentpack-x"], value: { command: "a", args: ["mcp"] } },
  { kind: "hooks", path: ["hooks", "Stop"], items: [{ hooks: [hook] }] },
];

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
}

test("settings keep their values and comments, however they are laid out", () => {
  const tokens = (comma) =>
    `{ "hooks" : { "Stop" : [ {"command":"mine"} ${comma} ] ${comma} } , "mcpServers" : { } , "z" : 1 ${comma} }`;
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // note, }\n", "/* note, ] */");
  fc.assert(
    fc.property(fc.constantFrom("", ","), fc.infiniteStream(gap), (comma, gaps) => {
      const before = tokens(comma).replaceAll(" ", () => gaps.next().value);
      const after = withParts(before, PARTS);
      expect(read(after).hooks.Stop).toEqual([{ command: "mine" }, { hooks: [hook] }]);
      expect(read(after).mcpServers).toEqual({ "agentpack-x": PARTS[0].value });
      expect(withParts(after, PARTS)).toBe(after);
      const back = withoutParts(after, PARTS, before);
      expect(back.replace(/\s/g, "")).toBe(before.replace(/\s/g, ""));
      expect(read(back)).toEqual(read(before));
    }),
  );
});

test("a hook that the user put into Agentpack's group stays", () => {
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [hook, { command: "mine" }] }] } });
  expect(read(withoutParts(text, PARTS, null))).toEqual({ hooks: { Stop: [{ hooks: [{ command: "mine" }] }] } });
});

test("a table that a client wrote inside the block stays", () => {
  const parts = [{ kind: "block", syntax: "toml", text: '[mcp_servers.agentpack-x]\ncommand = "a"' }];
  const text = withParts("", parts).replace("# agentpack:end", '[mcp_servers.db]\ncommand = "db"\n$&');
  expect(withParts(text, parts)).toBe(text);
  expect(parseToml(withoutParts(text, parts, null))).toEqual({ mcp_servers: { db: { command: "db" } } });
});

test("the instruction block takes at most 150 tokens, with its markers", () => {
  const block = withParts("", [{ kind: "block", syntax: "markdown", text: INSTRUCTIONS }]);
  expect(countTokens(block)).toBeLessThanOrEqual(150);
});
