import { describeCheck, type Evidence, holdsNow } from "@agentpack/core";
import { paint } from "../terminal/colour.ts";
import type { Descriptor } from "../terminal/descriptors.ts";

/** One line about a check. Only a pass that still holds is green. */
export function checkLine(check: Evidence, descriptor?: Descriptor): string {
  const holds = check.outcome === "passed" && !check.partial && holdsNow(check);
  return paint(holds ? "green" : check.outcome === "failed" ? "red" : "yellow", describeCheck(check), descriptor);
}
