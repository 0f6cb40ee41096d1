import type { Finding } from "../../base/error.ts";
import { listSome, plural } from "../../base/text/list.ts";
import type { Evidence } from "../evidence/records.ts";
import { describeCheck } from "../evidence/wording.ts";
import { isStale, type SourceStatus } from "../sources/status.ts";

export function staleEvidence(checks: Evidence[]): Finding[] {
  const latest = new Map(checks.map((check) => [check.family, check]));
  return [...latest.values()]
    .filter(({ freshness }) => freshness === "stale")
    .map((check) => ({
      code: "stale-evidence",
      message: `${check.family}: ${describeCheck(check)}.`,
      hint: "Run it again with `agentpack run -- <command>`.",
    }));
}

export function staleSources(sources: SourceStatus[]): Finding[] {
  const stale = sources.filter(isStale);
  if (stale.length === 0) return [];
  const files = listSome([...new Set(stale.map(({ path }) => path))], 5);
  const message = `${plural(stale.length, "source conclusion")} may no longer hold: ${files}.`;
  return [
    {
      code: "stale-source",
      message,
      hint: "See what changed with `agentpack source diff <file>`, then `agentpack source add <file> --summary <text>`.",
    },
  ];
}
