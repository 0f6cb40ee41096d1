import { AgentpackError, type Place } from "@agentpack/core";
import * as v from "valibot";
import { copiesPath } from "../copies.ts";
import { TARGETS, type Target } from "../names.ts";
import { readText } from "./disk.ts";
import { PartSchema } from "./parts.ts";

/** A path in a worktree, by the worktree's name so that it may move, or with `null` in the shared git folder. */
const spot = { worktree: v.nullable(v.string()), path: v.string() };

const FileSchema = v.object({
  ...spot,
  /** An install made the file, whatever has come into it since. */
  made: v.boolean(),
  /** The text without Agentpack, in base64 of UTF-8. Null if there was no file. */
  original: v.nullable(v.string()),
  /** SHA-256 of the text as it was written. */
  written: v.string(),
  additions: v.array(v.object({ target: v.string(), shared: v.boolean(), part: PartSchema })),
});

const RecordSchema = v.object({
  format: v.literal(1),
  /** `sharedIn` names the worktrees that got files to commit. With none, every worktree has local files. */
  targets: v.record(v.string(), v.object({ hooks: v.boolean(), sharedIn: v.array(v.string()) })),
  files: v.array(FileSchema),
  folders: v.array(v.object(spot)),
});

export type InstallRecord = v.InferOutput<typeof RecordSchema>;
export type FileRecord = v.InferOutput<typeof FileSchema>;
export type Addition = FileRecord["additions"][number];
export type Spot = InstallRecord["folders"][number];

export const recordFile = (place: Place): string => copiesPath(place, "install.json");

export function readRecord(place: Place): InstallRecord {
  const file = recordFile(place);
  const { text } = readText(file);
  if (text === null) return { format: 1, targets: {}, files: [], folders: [] };
  try {
    return v.parse(RecordSchema, JSON.parse(text.replace(/^\uFEFF/, "")));
  } catch (cause) {
    const hint = "Upgrade Agentpack, or move that file away and run: agentpack install --write";
    throw new AgentpackError("invalid-json", `${file} is damaged or from a later release.`, hint, { cause });
  }
}

/** The block or rule that a client reads in every chat. A skill is read only when it is wanted. */
export const isInstruction = ({ part }: Addition): boolean =>
  part.kind === "block" ? part.syntax === "markdown" : part.kind === "file" && /^## Agentpack$/m.test(part.text);

export const targetsIn = (record: InstallRecord): Target[] => TARGETS.filter((target) => target in record.targets);
