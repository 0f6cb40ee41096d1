import { isNamed } from "../checkpoints/records.ts";
import type { Context } from "../context.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { isEvent, type LedgerEvent } from "../ledger/events.ts";
import { isStale, type SourceStatus } from "../sources/status.ts";
import { evidenceItem, findingItem, gitItem, sourceItem, taskItem, timelineItem } from "./items.ts";
import type { Item, Section } from "./packer.ts";
import { queryScorer, rank } from "./relevance.ts";
import type { Situation } from "./situation.ts";
import { writtenRecords } from "./written.ts";

const TIMELINE_LENGTH = 5;

// The lines of checks and sources already say these.
const SAID_ELSEWHERE = new Set(["stale-evidence", "stale-source"]);

function section<Entry>(
  [name, heading, noun, command]: [string, string, string, string],
  weight: number,
  entries: Entry[],
  item: (entry: Entry) => Item | Promise<Item>,
): Section {
  return {
    name,
    heading: `## ${heading}`,
    noun,
    command,
    weight,
    count: entries.length,
    item: (i) => item(entries[i] as Entry),
  };
}

function stateSection({ git, checks, findings }: Situation): Section {
  const worstFirst = rank(checks.toReversed(), ({ family, outcome }) =>
    family === "other" ? 0 : outcome === "failed" ? 2 : 1,
  );
  const items = [
    ...worstFirst.map(evidenceItem),
    gitItem(git),
    ...findings.filter(({ code }) => !SAID_ELSEWHERE.has(code)).map(findingItem),
  ];
  const stale = checks.some(({ freshness }) => freshness === "stale");
  const heading = stale ? "State (rerun stale checks before relying on them)" : "State";
  return section(["state", heading, "status line", "status"], 16, items, (item) => item);
}

/** Evidence that the checks do not cover: the latest run of each other command, and attachments. Newest first. */
function otherEvidence({ events, checks }: Situation) {
  const seen = new Set(checks.map(({ dir, command, id }) => (command ? `${dir}\0${command}` : id)));
  return evidenceIn(events)
    .reverse()
    .filter(({ dir = ".", command, id }) => {
      const run = command ? `${dir}\0${command}` : id;
      return !seen.has(run) && seen.add(run);
    });
}

function isMilestone(event: LedgerEvent): boolean {
  return isEvent(event, "checkpoint")
    ? isNamed(event)
    : ["task-created", "task-moved", "task-parked"].includes(event.type);
}

/** All that a resume may say after the passport, in order of priority. */
export async function sectionsOf(ctx: Context, situation: Situation, query: string | undefined): Promise<Section[]> {
  const { events, sources, otherTasks, scan } = situation;
  const score = queryScorer(query);
  const written = async (
    type: string,
    name: string,
    heading: string,
    noun: string,
    weight: number,
  ): Promise<Section> => ({
    name,
    heading: `## ${heading}`,
    noun,
    command: `replay --type ${type}`,
    weight,
    ...(await writtenRecords(ctx, situation, type, score)),
  });

  const matches = ({ path, summary }: SourceStatus) => score?.(`${path} ${summary}`) ?? 0;
  const rankedSources = rank(sources.toReversed(), (source) => 2 * matches(source) + (isStale(source) ? 1 : 0));
  const sourcesHeading = sources.some(isStale) ? "Source conclusions (reread stale files)" : "Source conclusions";

  return [
    stateSection(situation),
    section(["sources", sourcesHeading, "source conclusion", "source status"], 5, rankedSources, (source) => ({
      ...sourceItem(source),
      favoured: matches(source) > 0,
    })),
    await written("decision", "decisions", "Decisions", "decision", 5),
    await written("dead-end", "deadEnds", "Dead ends (do not retry)", "dead end", 5),
    await written("note", "notes", "Notes", "note", 2),
    section(
      ["evidence", "Other evidence", "evidence record", "evidence list"],
      1,
      otherEvidence(situation),
      async (event) => {
        const [evidence] = (await judgeEvidence(ctx, [event], scan)) as [Evidence];
        return { ...evidenceItem(evidence), favoured: false };
      },
    ),
    section(["tasks", "Other open tasks", "open task", "task list --open"], 1, otherTasks.toReversed(), taskItem),
    section(
      ["timeline", "Timeline", "timeline event", "replay"],
      1,
      events.filter(isMilestone).slice(-TIMELINE_LENGTH).reverse(),
      timelineItem,
    ),
  ];
}
