import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import { minuteOf } from "../../base/text/time.ts";
import type { Entry } from "../../model/chat-entries.ts";
import { checkKey } from "../../model/checks.ts";
import type { EventOf } from "../../model/events/all.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { onlyGoesOn } from "../../work/chats/going-on.ts";

type Run = EventOf<"evidence">;

/** What has changed since a failing check last passed, and in which turn that began. Null if it never passed. */
export async function turnedRed(
  failure: Run,
  runs: Run[],
  scan: () => Promise<Scan>,
  entries: Entry[],
): Promise<{ green: Run; text: string } | null> {
  const passes = runs.filter(
    (run) => run.outcome === "passed" && run.ts <= failure.ts && run.worktree === failure.worktree,
  );
  const green = passes.findLast((run) => checkKey(run) === checkKey(failure));
  const paths = green?.fingerprint && (await (await scan()).changedSince(green.fingerprint))?.map(({ path }) => path);
  if (!green || !paths || paths.length === 0) return null;
  const edit = entries.findIndex(
    (entry) => entry.type === "edit" && entry.ts > green.ts && entry.paths.some((path) => paths.includes(path)),
  );
  const request = entries.slice(0, edit + 1).findLast((entry) => entry.type === "request" && !onlyGoesOn(entry.text));
  const turn =
    request?.type === "request" ? `, beginning in the turn "${oneLine(request.text.slice(0, 400), 60)}"` : "";
  const when = `${minuteOf(green.ts)} UTC`;
  return { green, text: `The ${failure.family} last passed at ${when}. Changed since: ${listSome(paths, 6)}${turn}.` };
}
