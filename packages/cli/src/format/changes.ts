import { type CheckpointDiff, oneLine, plainText } from "@agentpack/core";
import { paint } from "../terminal/colour.ts";

/** A patch's lines, safe and coloured. */
export const patchLines = (patch: string | null | undefined): string[] =>
  (patch ? plainText(patch).replace(/\n$/, "").split("\n") : []).map((line) =>
    line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line,
  );

const stateValue = (value: string | string[] | null): string => oneLine([value].flat().join("; "), 200) || "none";

export const stateLine = ({ field, from, to }: CheckpointDiff["task"][number]): string =>
  `${oneLine(field)}: ${stateValue(from)} -> ${stateValue(to)}`;
