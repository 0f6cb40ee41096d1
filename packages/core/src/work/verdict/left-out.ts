import { isCode, isTestFile } from "@agentpack/checks";
import type { Payload } from "../../model/events/all.ts";
import { isWithin } from "../../model/scope.ts";
import { isDocumentation, isLog } from "../evidence/freshness.ts";

type Run = Payload<"evidence">;

const extensionOf = (path: string): string => path.slice(path.lastIndexOf("."));

/** Tests that name files are not whole at all. A linter that does covers just those. */
const namedBy = ({ family, covers }: Run): string[] | undefined =>
  family === "test" || covers?.script !== undefined ? undefined : covers?.parts?.[0]?.paths;

/** Whether it takes the task's changes to tell what a whole run left out. */
export const isConfined = (run: Run): boolean => (run.dir ?? ".") !== "." || namedBy(run) !== undefined;

function reaches(run: Run, path: string): boolean {
  if (!isWithin(path, run.dir ?? ".")) return false;
  const named = namedBy(run);
  if (!named || named.some((one) => isWithin(path, one))) return true;
  // A checker that is pointed at the sources is not meant for tests, data or other languages.
  const files = named.filter(isCode);
  const foreign = files.length === named.length && !files.some((file) => extensionOf(file) === extensionOf(path));
  return !isCode(path) || isTestFile(path) || foreign;
}

/** The changed files that none of these whole runs reached. Null where that cannot be told. */
export function leftOut(runs: Run[], changes: string[] | null): string[] | null {
  if (!runs.every(isConfined)) return [];
  const counts = (path: string) =>
    !isDocumentation(path) && !isLog(path) && !runs.some((run) => run.addedDuring?.includes(path));
  return changes?.filter((path) => counts(path) && !runs.some((run) => reaches(run, path))) ?? null;
}
