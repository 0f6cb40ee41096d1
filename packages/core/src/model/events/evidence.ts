import { FAMILIES } from "@agentpack/checks";
import * as v from "valibot";
import { maybeText, maybeTexts, textOrNull } from "./fields.ts";

export const OUTCOMES = ["passed", "failed", "unknown"] as const;
export const ORIGINS = ["run", "hook", "transcript", "imported", "reported"] as const;

export type Outcome = (typeof OUTCOMES)[number];
export type Origin = (typeof ORIGINS)[number];

const maybeFlag = v.optional(v.boolean());

const maybeCount = v.optional(v.number());

const call = { runner: v.string(), args: maybeTexts, filtered: maybeFlag, narrowed: maybeFlag };

/** One runner's call. It has `paths` where nothing but the files and folders that it names narrows it. */
const part = v.object({ ...call, dir: v.string(), paths: maybeTexts });

const coverage = v.object({
  /** It left out nothing in its folder. */
  whole: v.boolean(),
  /** The text of the scripts that it ran, and what they come down to. */
  script: maybeText,
  parts: v.optional(v.array(part)),
  /** The runners that reported, where a task runner hides which it calls. */
  tools: maybeTexts,
});

const bought = v.object({
  kind: v.picklist(["gone", "skipped", "edited", "fewer", "script", "setting", "flaky"]),
  /** The id of the earlier run. */
  since: v.string(),
  tests: maybeTexts,
  paths: maybeTexts,
  /** The script, or the number of tests, at the earlier run and at this one. */
  was: v.optional(v.union([v.string(), v.number()])),
  now: v.optional(v.union([v.string(), v.number()])),
  /** How many tests the failed run had, where a changed script or setting now runs fewer. */
  cutFrom: maybeCount,
});

export type Part = v.InferOutput<typeof part>;
export type Coverage = v.InferOutput<typeof coverage>;
export type Bought = v.InferOutput<typeof bought>;

export const evidenceEvents = {
  evidence: v.object({
    kind: textOrNull,
    /** The kept output, relative to the pack. */
    path: textOrNull,
    command: textOrNull,
    dir: maybeText,
    exitCode: v.nullish(v.number()),
    signal: textOrNull,
    durationMs: v.optional(v.number()),
    family: v.optional(v.picklist(FAMILIES)),
    outcome: v.optional(v.picklist(OUTCOMES)),
    origin: v.optional(v.picklist(ORIGINS)),
    /** What ran, apart from the rest of its line. A line with several checks has an event for each. */
    check: v.optional(v.object({ ...call, env: maybeTexts })),
    covers: v.optional(coverage),
    /** It ran on other files than the worktree's: stashed ones, or those of another place. */
    aside: maybeFlag,
    /** Of tests, where the output told of the whole run. */
    counts: v.optional(v.object({ passed: maybeCount, failed: maybeCount, skipped: maybeCount })),
    /** The first few tests that failed, and the names of the files that the output pointed at. */
    failing: maybeTexts,
    blamed: maybeTexts,
    /** What it gained over earlier runs other than by a fix, and the ids of runs whose gains are undone. */
    bought: v.optional(v.array(bought)),
    restored: maybeTexts,
    /** How the outcome was reached, where not by the exit code. */
    why: maybeText,
    /** What in the same line rewrote files while it ran. */
    formatter: maybeText,
    summary: maybeText,
    fingerprintBefore: textOrNull,
    /** Taken after the command. Missing when the evidence cannot be bound to content. */
    fingerprint: textOrNull,
    /** The installed packages and lock files after it, as `Files.installed` gives them. */
    installed: v.optional(v.record(v.string(), v.string())),
    /** The checkpoint that holds the content after the command. */
    checkpoint: maybeText,
    /** Files that changed while the command ran, and are not its output. */
    changedDuring: maybeTexts,
    /** The first few files that it made as output. */
    addedDuring: maybeTexts,
  }),
};
