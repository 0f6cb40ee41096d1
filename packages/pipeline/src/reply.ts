import { oneLine } from "@agentpack/core";
import * as v from "valibot";

const MAX_SUMMARY = 600;
const MAX_TRIES = 200;

/** The last JSON object in a reply, fenced or not, and the text around it. */
export function splitReply(reply: string): { prose: string; value: unknown } {
  let tries = 0;
  for (let end = reply.lastIndexOf("}"), ends = 0; end > 0 && ends < 3; end = reply.lastIndexOf("}", end - 1), ends++) {
    for (
      let start = reply.lastIndexOf("{", end);
      start >= 0;
      start = start > 0 ? reply.lastIndexOf("{", start - 1) : -1
    ) {
      if (!/^\{\s*"/.test(reply.slice(start, start + 80))) continue;
      if (++tries > MAX_TRIES) break;
      try {
        const value: unknown = JSON.parse(reply.slice(start, end + 1));
        const before = reply
          .slice(0, start)
          .trimEnd()
          .replace(/```(?:json)?$/i, "");
        return { value, prose: (before + reply.slice(end + 1).replace(/^\s*```/, "")).trim() };
      } catch {
        // An inner object does not reach this far. One that starts earlier may.
      }
    }
  }
  return { prose: reply.trim(), value: undefined };
}

/** The reply's object, or what is wrong with it. */
export function readReply<Schema extends v.GenericSchema>(
  schema: Schema,
  reply: string,
): { value: v.InferOutput<Schema> } | { problem: string } {
  const { value } = splitReply(reply);
  if (value === undefined) return { problem: "it holds no JSON object" };
  const parsed = v.safeParse(schema, value);
  if (parsed.success) return { value: parsed.output };
  return { problem: oneLine(`"${v.getDotPath(parsed.issues[0])}": ${parsed.issues[0].message}`, 200) };
}

export const verdictSchema = v.object({ approved: v.boolean(), reason: v.optional(v.string(), "") });

/** The first paragraph that is no heading, on one line. */
export function summaryOf(text: string, otherwise: string): string {
  const paragraphs = text.replace(/^#.*$/gm, "").split(/\n\s*\n/);
  return oneLine(paragraphs.find((paragraph) => paragraph.trim()) ?? "", MAX_SUMMARY) || otherwise;
}
