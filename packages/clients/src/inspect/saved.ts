import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import * as v from "valibot";
import { copiesPath } from "../copies.ts";
import type { AgentClient } from "../names.ts";
import { namesIn, readSettings, unreadable } from "./settings.ts";

const text = v.string();
const parkedSchema = v.object({ name: text, file: text, before: text, after: text });

/** A server that is off, for a client without a switch: its file's text with the entry and without. */
export type Parked = v.InferOutput<typeof parkedSchema>;

const short = (name: string): string => createHash("sha256").update(name).digest("hex").slice(0, 16);
const parkingFolder = ({ worktree }: Place, client: AgentClient): string => `disabled/${client}/${short(worktree)}`;

export const parkedPath = (place: Place, client: AgentClient, name: string): string =>
  join(copiesPath(place, "clients"), parkingFolder(place, client), `${short(name)}.json`);

export function copyPath(place: Place, file: string): string {
  const stamp = `${new Date().toISOString().replace(/[:.]/g, "-")}-${randomUUID().slice(0, 8)}`;
  return join(copiesPath(place, "clients"), "saved", stamp, file);
}

export async function readParked(place: Place, client: AgentClient): Promise<Parked[]> {
  const [home, folder] = [copiesPath(place, "clients"), parkingFolder(place, client)];
  const parked: Parked[] = [];
  for (const name of namesIn(join(home, folder)).filter((name) => name.endsWith(".json"))) {
    const { value } = await readSettings(home, `${folder}/${name}`);
    if (!v.is(parkedSchema, value)) throw unreadable(`${join(home, folder, name)} is damaged.`);
    parked.push(value);
  }
  return parked;
}
