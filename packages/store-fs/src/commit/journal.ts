import { existsSync, readFileSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { AgentpackError, eventProblem, type LedgerEvent } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import * as v from "valibot";
import { unlessMissing } from "../disk/errors.ts";
import { makeFolders, syncFolder } from "../disk/files.ts";
import { replaceFile } from "../disk/temp.ts";
import { checkTaskId, JOURNAL, ledgerFile, packPath, pointerFile, writablePath } from "../layout.ts";
import { finishAppend } from "../ledger/append.ts";

/** A change that is committed, and perhaps only partly in place. */
export interface Journal {
  /** `at` is the ledger's size before the change. */
  append: { ledger: string | null; at: number; events: LedgerEvent[] }[];
  pointers: Record<string, string | null>;
  files: { path: string; text: string }[];
}

const journalSchema = () =>
  v.object({
    append: v.array(
      v.object({
        ledger: v.nullable(v.string()),
        at: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
        events: v.array(v.custom<LedgerEvent>((event) => eventProblem(event) === null)),
      }),
    ),
    pointers: v.record(v.string(), v.nullable(v.string())),
    files: v.array(v.object({ path: v.string(), text: v.string() })),
  });

export function readJournal(packDir: string): Journal | null {
  if (!existsSync(join(packDir, JOURNAL))) return null;
  const file = packPath(packDir, JOURNAL);
  const text = unlessMissing(() => readFileSync(file, "utf8"));
  if (text === null) return null;
  const journal: unknown = attempt(() => JSON.parse(text));
  if (v.is(journalSchema(), journal)) return journal;
  throw new AgentpackError(
    "io",
    `${file} holds an unfinished write, and is damaged.`,
    "Move that file out of the pack, then see what the last write left: agentpack replay",
  );
}

export function removeJournal(packDir: string): void {
  unlinkSync(join(packDir, JOURNAL));
  syncFolder(packDir);
}

/** The files that a change replaces, pointers among them, by absolute path. */
export function replacements(packDir: string, { files, pointers }: Journal): Map<string, string> {
  const texts = new Map(files.map(({ path, text }) => [writablePath(packDir, path), text]));
  for (const [worktree, task] of Object.entries(pointers)) {
    texts.set(packPath(packDir, pointerFile(worktree)), task === null ? "" : `${checkTaskId(task)}\n`);
  }
  return texts;
}

/** Completes the change of a writer that died. It can itself be killed and run again. The caller holds the lock. */
export function recover(packDir: string): void {
  const journal = readJournal(packDir);
  if (!journal) return;
  for (const { ledger, at, events } of journal.append) {
    const file = packPath(packDir, ledgerFile(ledger));
    makeFolders(packDir, dirname(file));
    finishAppend(file, events, at);
  }
  for (const [path, text] of replacements(packDir, journal)) {
    makeFolders(packDir, dirname(path));
    replaceFile(packDir, path, text, true);
  }
  removeJournal(packDir);
}
