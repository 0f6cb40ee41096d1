import fc from "fast-check";
import { expect, test } from "vitest";
import { splitReply } from "./reply.ts";

test("a reply's last object is found, fenced or not, whatever stands before it", () => {
  const object = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const property = fc.property(fc.string(), object, fc.boolean(), (before, value, fence) => {
    const json = JSON.stringify(value, null, fence ? 2 : 0);
    const reply = `${before}\n{"earlier": 1}\n${fence ? `\`\`\`json\n${json}\n\`\`\`\nThanks.` : json}`;
    expect(splitReply(reply).value).toEqual(JSON.parse(json));
  });
  fc.assert(property, { seed: 4417, numRuns: 500 });
});

test("a reply without an object keeps all its text", () => {
  expect(splitReply("Use { braces } here.")).toEqual({ prose: "Use { braces } here.", value: undefined });
});
