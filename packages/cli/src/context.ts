import { homedir } from "node:os";
import { resolve } from "node:path";
import { createPack, type Pack, type Place } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import type { Globals } from "./args/globals.ts";
import { randomBytes } from "./random.ts";
import { warn } from "./terminal/report.ts";

/** What a command knows beyond its own arguments and flags. */
export interface Context {
  /** Where the search for the pack starts. Typed paths are relative to it. */
  cwd: string;
  json: boolean;
  /** Every write passes it on. */
  key: string | undefined;
  /** True when all arguments followed `--`. */
  literal: boolean;
  /** Opens the pack as seen from `cwd`, or from another folder. */
  open(dir?: string): Promise<Pack>;
  locate(): Promise<Place>;
}

async function openRoot(dir: string) {
  const place = await locate(resolve(dir.replace(/^~(?=\/|$)/, () => homedir())));
  return { store: fsStore(place), workspace: gitWorkspace(place) };
}

export function createContext({ root, task, role, key, json }: Globals, literal: boolean): Context {
  const cwd = resolve(root ?? ".");
  return {
    cwd,
    json,
    key,
    literal,
    locate: () => locate(cwd),
    async open(dir = ".") {
      const place = await locate(resolve(cwd, dir));
      return createPack({
        store: fsStore(place),
        workspace: gitWorkspace(place),
        task,
        role,
        randomBytes,
        openRoot,
        onWarning: warn,
      });
    },
  };
}
