import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Turn } from "../chats/turns.ts";
import type { Why, WhyLines } from "./why.ts";

const CUT = { interrupted: "interrupted", "rate-limit": "stopped by a rate limit", error: "stopped by an error" };
const MAX_LISTED = 5;

const labelled = (label: string, text: string | null | undefined | false, max: number): string[] =>
  text ? [`${label}: ${oneLine(text, max)}`] : [];

const asked = ({ request, following }: Turn, max: number): string[] => [
  ...labelled("Asked", request ?? "(not recorded)", max),
  ...labelled("Following", following, max),
];

/** A turn in safe lines, each of whose texts is at most `max` long. */
export function describeTurn(turn: Turn, max: number): string[] {
  const { files, checks, commits, effects, ending, account } = turn;
  const last = checks.filter((check) => checks.findLast(({ family }) => family === check.family) === check);
  const ran = checks.filter((check) => last.includes(check) || check.outcome === "failed").slice(-MAX_LISTED);
  return [
    ...asked(turn, max),
    ...labelled("Changed", files.length > 0 && listSome(files, MAX_LISTED), 2 * max),
    ...ran.flatMap(({ family, outcome, command }) =>
      labelled("Check", `${family} ${outcome} (${oneLine(command, 80)})`, max),
    ),
    ...commits.flatMap(({ id, subject }) => labelled("Committed", `${id} ${subject}`, max)),
    ...labelled("Also", effects.join("; "), max),
    ...labelled("Agent", account, max),
    ...labelled("Ended", ending && ending !== "finished" && CUT[ending], max),
  ];
}

function describeTests({ tests }: WhyLines, when: (ts: string) => string): string[] {
  if (tests.length === 0) return ["Tests: no run is known on these lines"];
  return tests.map(({ command, outcome, confirmed, partial, at }) => {
    const result =
      outcome === "unknown" ? "ran with an unknown result" : `${outcome}${partial ? " (only some of the tests)" : ""}`;
    const on = confirmed ? "with these lines in place" : "after this edit, on content that was not seen";
    return `Tests: \`${oneLine(command, 100)}\` ${result} ${on} (${when(at)})`;
  });
}

/** The answer of `why` in safe lines. Lines with the same story are told together. `when` words a time. */
export function describeWhy({ path, lines, turns, records }: Why, when: (ts: string) => string): string[] {
  const stories = new Map<string, WhyLines[]>();
  const ranges = new Map<string, [number, number][]>();
  let before: string | undefined;
  for (const part of lines) {
    const key = JSON.stringify([part.turn, part.tests]);
    stories.set(key, [...(stories.get(key) ?? []), part]);
    const own = ranges.get(key) ?? [];
    ranges.set(key, [
      ...own.slice(0, key === before ? -1 : undefined),
      [(key === before && own.at(-1)?.[0]) || part.from, part.to],
    ]);
    before = key;
  }
  const told = [...stories].flatMap(([key, parts]) => {
    const [first] = parts as [WhyLines];
    const numbers = (ranges.get(key) ?? []).map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
    const place = `${oneLine(path)}:${listSome(numbers, 20)}`;
    const turn = turns.find(({ id }) => id === first.turn);
    const named = parts.flatMap(({ commit }) => (commit ? `${commit.id.slice(0, 7)} ${commit.subject}` : []));
    const open =
      turn && parts.some(({ commit }) => !commit) ? [named[0] ? "some lines have none yet" : "none yet"] : [];
    const commits = labelled("Commit", listSome([...new Set(named), ...open], 3), 300);
    const details = turn
      ? [...asked(turn, 400), ...labelled("Agent", turn.account, 400), ...commits, ...describeTests(first, when)]
      : [...commits, ...(first.tests.length > 0 ? describeTests(first, when) : [])];
    const source = turn ? `turn ${turn.id}, ${turn.client}, ${when(turn.at)}` : "no recorded turn wrote this";
    return [`${place}  ${oneLine(source)}`, ...details.map((line) => `  ${line}`)];
  });
  const noted = records.map(({ id, type, ts, text, reason }) => {
    const what = `${type === "dead-end" ? "Dead end" : "Decision"} ${id}, ${when(ts)}`;
    return oneLine(`${what}: ${oneLine(text, 300)}${reason ? ` (why: ${oneLine(reason, 200)})` : ""}`);
  });
  return [...(told.length > 0 ? told : [`${oneLine(path)} is blank there.`]), ...noted];
}
