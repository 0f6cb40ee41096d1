import type { PlanContent, PlanStep } from "../../../model/plan.ts";

export type Part = keyof PlanContent;

export const MAX_ENTRY_CHARACTERS = 8000;

/** A line of markdown, or the path of a JSON field. */
export type Position = number | (string | number)[];

export interface Entry {
  text: string;
  at: Position;
}

/** A plan as it was found, before its paths and sizes are checked. */
export interface Reading extends Record<Exclude<Part, "steps">, Entry[]> {
  steps: (Entry & PlanStep)[];
  /** The lines or fields that went to `notes` for want of a better place. */
  unplaced: string[];
  /** Starts a sentence about a position, naming its file, line and field as far as it has them. */
  subject(at: Position, part: Part): Promise<string>;
}

export function emptyReading(subject: Reading["subject"]): Reading {
  const parts = { goal: [], assumptions: [], files: [], steps: [], risks: [], validation: [], notes: [] };
  return { ...parts, unplaced: [], subject };
}

const NAMES: [Part, RegExp][] = [
  ["goal", /^(?:goals?|objectives?|aim)$/],
  ["assumptions", /^(?:key)?assumptions?$/],
  [
    "files",
    /^(?:affected|changed|relevant|key|critical|new|modified|target)?(?:files?|paths)(?:to(?:change|modify|edit|touch|create)(?:(?:or|and)?(?:create|modify))?|affected|changed|touched|involved)?$/,
  ],
  [
    "steps",
    /^(?:(?:implementation|next|action)?(?:steps|plan|tasks|phases)|implementation(?:units)?|todos?|checklist)$/,
  ],
  ["risks", /^(?:known)?risks?(?:(?:and)?mitigations?)?$/],
  [
    "validation",
    /^(?:(?:validation|verification|test(?:s|ing)?)(?:plan|steps|strategy)?|checks|verify|(?:acceptance|success)criteria)$/,
  ],
  ["notes", /^notes?$/],
];

/** The part of a plan that a heading or a field's name means, whatever its case, numbering or decoration. */
export function partNamed(name: string): Part | undefined {
  const letters = name.toLowerCase().replace(/\P{L}/gu, "");
  return NAMES.find(([, pattern]) => pattern.test(letters))?.[0];
}

const KEY_WORDS: [Part, RegExp][] = [
  ["assumptions", /\bassumptions\b/i],
  ["risks", /\brisks\b/i],
  [
    "validation",
    /^\W*(?:\w+ )?(?:verification|validation)\b.*\b(?:plan|reference|commands|checklist|strategy)\W*$|\bdefinition of done\b/i,
  ],
  [
    "steps",
    /\b(?:implementation|execution|migration|rollout) (?:steps|tasks|phases|order|sequence|checklist|decomposition)\b|\b(?:task|work) (?:list|breakdown)\b/i,
  ],
];

/** As `partNamed`, for a real heading, which may say more than its key words. */
export const partHeaded = (heading: string): Part | undefined =>
  partNamed(heading.replace(/\(.*\)\W*$/, "")) ?? KEY_WORDS.find(([, pattern]) => pattern.test(heading))?.[0];
