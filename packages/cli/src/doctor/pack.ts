import type { Finding, Place, Status } from "@agentpack/core";
import { fsStore } from "@agentpack/store-fs";
import { count } from "../format/layout.ts";
import { error, type Problem, warning } from "./problem.ts";

/** Reads every ledger in full, since other commands read only the ones that they need. */
export async function checkLedgers(place: Place): Promise<Problem[]> {
  const store = fsStore(place);
  const problems: Problem[] = [];
  for (const ledger of [null, ...(await store.tasks()).sort()]) {
    const { damaged } = await store.read(ledger);
    const [first] = damaged;
    if (!first) continue;
    const more = damaged.length > 1 ? ` The file has ${count(damaged.length, "damaged line")}.` : "";
    const message = `${first.file}, line ${first.line} is damaged: ${first.problem.replace(/\.$/, "")}.${more}`;
    problems.push(error({ code: "damaged-line", message, hint: "It is skipped. Fix or delete it in the file." }));
  }
  return problems;
}

/** The other findings are about the task, which is `task audit`'s subject. */
export const fromStatus = ({ findings }: Status, ...codes: Finding["code"][]): Problem[] =>
  findings.filter(({ code }) => codes.includes(code)).map(warning);
