import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { decodeText, type Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { TARGETS, type Target } from "../names.ts";
import { inside, landing, readText } from "./disk.ts";
import { withoutParts, withParts } from "./edit.ts";
import type { Part } from "./parts.ts";
import { type Project, refusing } from "./project.ts";
import type { InstallRecord } from "./record.ts";
import type { Installer, Site, Wish } from "./site.ts";
import { installerOf } from "./targets.ts";
import type { InstallPlan } from "./types.ts";
import { siteAt } from "./wishes.ts";

/** Only a file that names Agentpack is parsed, so that a fault in any other stops nothing. */
const mentionsUs = (file: string): boolean => /agentpack/i.test(attempt(() => decodeText(readFileSync(file))) ?? "");

/** An installer picks files by which others exist, and that may have changed since it ran. These are all its choices. */
function possibleWishes(installer: Installer, site: Site): Wish[] {
  const asked = new Set<string>();
  const having = (only?: string) =>
    installer.wishes({
      ...site,
      has(path) {
        asked.add(path);
        return path === only;
      },
    });
  return [...having(), ...[...asked].flatMap(having)];
}

/** Several clients read the same instructions and skill, so those do not show which one is installed. */
const isCommon = ({ what }: Wish): boolean => what === "instructions" || what === "skill";

const isExactlyIn = (text: string, part: Part): boolean => part.kind !== "default" && withParts(text, [part]) === text;

/** Hooks and blocks are known by their marks, whichever release wrote them. An entry or file that differs is the user's. */
function isIn(text: string, part: Part): boolean {
  if (part.kind === "hooks" || part.kind === "block") return withoutParts(text, [part], text) !== text;
  return isExactlyIn(text, part);
}

/**
 * Adds to an uninstall what a shared install left in this worktree with no record of it, as in a fresh clone.
 * `record` is what stays installed.
 */
export function withCommitted(
  plan: InstallPlan,
  place: Place,
  project: Project,
  record: InstallRecord,
  leaving: readonly Target[],
): InstallPlan {
  const root = project.worktrees.get(place.worktree) ?? place.root;
  const site = siteAt(place, project, record, root, { shared: true, global: false, hooks: true });
  const changes = new Map(plan.changes.map((change) => [change.path, change]));
  const [emptied, findings] = [[...plan.emptied], [...plan.findings]];

  const located = (wishes: Wish[]): Wish[] =>
    wishes
      .filter(({ file }) => mentionsUs(resolve(root, file)))
      .map((wish) => ({ ...wish, file: landing(resolve(root, wish.file)) }))
      .filter(({ file }) => project.spotOf(file));
  const textOf = (file: string): string => (changes.has(file) ? changes.get(file)?.after : readText(file).text) ?? "";
  const shows = (wish: Wish): boolean =>
    !isCommon(wish) && refusing(wish.file, (file) => wish.parts.some((part) => isExactlyIn(textOf(file), part)));

  const found = new Map<Target, Wish[]>();
  const stillRead = new Set<string>();
  for (const target of TARGETS) {
    const installer = installerOf(target, false);
    if (!installer || (target === "git" && !place.git)) continue;
    if (leaving.includes(target)) {
      const wishes = located(possibleWishes(installer, site));
      if (wishes.some(shows)) found.set(target, wishes);
    } else {
      // A client that stays is not parsed, so that a broken file of its own stops no other's uninstall.
      const wishes = located(installer.wishes(site));
      if (!wishes.every(isCommon)) for (const { file } of wishes) stillRead.add(file);
    }
  }

  function takeOut({ file, parts }: Wish): void {
    const [{ text: before, encoding }, text] = [readText(file), textOf(file)];
    const ours = parts.filter((part) => isIn(text, part));
    if (ours.length === 0) return;
    const after = withoutParts(text, [...parts.filter(({ kind }) => kind === "default"), ...ours], null);
    changes.set(file, { path: file, before, after, encoding });
    if (after !== null) return;
    for (let folder = dirname(file); inside(root, folder); folder = dirname(folder)) emptied.push(folder);
  }

  const wishes = [...found.values()].flat().filter(({ file }) => !stillRead.has(file));
  for (const wish of wishes) refusing(wish.file, () => takeOut(wish));

  const whole = wishes.filter(({ parts }) => parts.some(({ kind }) => kind === "file")).map(({ file }) => file);
  for (const file of new Set(whole.filter(textOf))) {
    const message = `Kept ${relative(root, file)}: someone edited it, or another release of Agentpack wrote it.`;
    findings.push({ code: "edited-file", message, hint: "Delete it if you do not need it." });
  }
  const targets = TARGETS.filter((target) => plan.targets.includes(target) || found.has(target));
  return { ...plan, targets, changes: [...changes.values()], emptied, findings };
}
