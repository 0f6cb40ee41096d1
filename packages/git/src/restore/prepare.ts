import type { Place, RestoreOptions, RestorePlan } from "@agentpack/core";
import { byPath, type RawPath, toRaw, toText } from "../files/raw-path.ts";
import type { Difference } from "../objects/compare.ts";
import { hasObject } from "../objects/loose.ts";
import { type ObjectReader, objectReader } from "../objects/read.ts";
import { objectsDir } from "../objects/shadow.ts";
import { contentOf, surveyForSnapshot } from "../snapshots/content.ts";
import { openSnapshot } from "../snapshots/open.ts";
import { reservedIn, roomAfter } from "./guard.ts";
import { type Journal, readJournal } from "./journal.ts";
import { decide, type Rules } from "./plan.ts";
import { readSide, type Side, verify } from "./stored.ts";

export interface Steps {
  changes: Difference[];
  /** In an undo, what the files and folders had before. */
  permissions: Journal["permissions"];
}

async function worktreeSide(place: Place, options: RestoreOptions): Promise<Side> {
  const { held, ...meta } = contentOf(await surveyForSnapshot(place, options), options);
  return { ...meta, leaves: new Map(held.map(({ path, mode, oid }) => [path, { path, mode, oid }])) };
}

async function ignoredIn(place: Place, snapshots: string[], reader: ObjectReader): Promise<Set<RawPath>> {
  const paths = new Set<RawPath>();
  for (const id of snapshots) {
    // Retention may have dropped it. What is then deleted is still saved first.
    const meta = await openSnapshot(place, id, reader).catch(() => null);
    for (const path of meta?.ignored ?? []) paths.add(path);
    for (const { path, reason } of meta?.skipped ?? []) if (reason.startsWith("ignored")) paths.add(path);
  }
  return paths;
}

export async function prepare(place: Place, snapshot: string, options: RestoreOptions): Promise<RestorePlan> {
  const reader = objectReader(place);
  const then = await readSide(place, snapshot, reader);
  const journal = options.undoes === undefined ? null : readJournal(place, options.undoes);
  const undoes = journal && new Map(journal.written);
  // A file of secrets is written only from a snapshot that holds it, and only when ignored files are.
  const secret = (path: RawPath) =>
    Boolean(options.secret?.(toText(path))) && !(options.ignoredToo && (then.leaves.has(path) || undoes?.has(path)));
  const rules: Rules = {
    selected: (path) => options.only(toText(path)),
    reserved: reservedIn(place),
    excluded: (path) => options.exclude?.(toText(path)) ?? false,
    ignoredToo: options.ignoredToo,
    onceIgnored: await ignoredIn(place, options.ignoredIn ?? [], reader),
    secret,
    undoes,
  };
  const look = async (includeIgnored: boolean) =>
    decide(
      await worktreeSide(place, { ...options, includeIgnored, secret: (path) => secret(toRaw(path)) }),
      then,
      rules,
    );
  const first = await look(false);
  const includeIgnored = first.needsIgnoredFolders;
  const { changes: wanted, leftAlone } = includeIgnored ? await look(true) : first;

  const removed: RawPath[] = wanted.filter(({ after }) => !after).map(({ path }) => path);
  const hasRoom = roomAfter(place.root, removed);
  const changes: Difference[] = [];
  for (const change of wanted.sort(byPath)) {
    if (change.before || hasRoom(change.path)) changes.push(change);
    else leftAlone.set(change.path, "blocked");
  }

  // What will be written is read in full. For the rest of what was asked for, the store's own check is enough.
  const asked = (path: RawPath) => (rules.undoes?.has(path) ?? true) && rules.selected(path);
  const doubtful = [...then.leaves.values()].filter(
    ({ path, oid }) => asked(path) && !hasObject(objectsDir(place), oid),
  );
  await verify(reader, [...changes.map(({ after }) => after), ...doubtful]);
  return {
    files: changes.map(({ path, before, after }) => ({
      path: toText(path),
      action: !before ? "create" : after ? "replace" : "delete",
    })),
    leftAlone: [...leftAlone].map(([path, reason]) => ({ path: toText(path), reason })).sort(byPath),
    includeIgnored,
    steps: { changes, permissions: journal?.permissions ?? [] } satisfies Steps,
  };
}
