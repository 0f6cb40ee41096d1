import { inputs, isStale, oneLine, type SourceStatus } from "@agentpack/core";
import { operation, type Tool } from "../tool.ts";
import { rows } from "../wording.ts";

export const recordSource: Tool = {
  description: 'Record what you learned from a file, or its lines ("10-40"). Flagged once it changes.',
  operation: operation(inputs.recordSource, ["path", "summary", "snippet", "lines"], async (pack, input) => {
    return `Recorded source conclusion ${(await pack.recordSource(input)).event.id}.`;
  }),
};

function sourceRow(source: SourceStatus, max: number): string {
  const { status, path, lines, summary } = source;
  return oneLine(
    `${status} ${path}${lines ? `:${lines.join("-")}` : ""}${isStale(source) ? ", was" : ""}: ${summary}`,
    max,
  );
}

export const sourceStatus: Tool = {
  description: "Which recorded file conclusions still hold. Check before re-reading a file.",
  readOnly: true,
  operation: operation(inputs.sourceStatus, ["changed", "missing", "path"], async (pack, input) => {
    const { sources } = await pack.sourceStatus(input);
    if (sources.length === 0)
      return `No source conclusions ${input.changed || input.missing || input.path ? "match" : "yet"}.`;
    // Stale ones come first, so that a long list cannot hide them.
    const ordered = sources.toSorted((a, b) => Number(isStale(b)) - Number(isStale(a)));
    const lines = ordered.map((source) => sourceRow(source, sources.length <= 5 ? 4000 : 400));
    const next = sources.some(isStale) ? ["Read what changed again, then call record_source."] : [];
    return [...rows(lines, "Narrow it with path."), ...next].join("\n");
  }),
};
