import { accessSync, constants, existsSync, statSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { AgentpackError, type Change, type LedgerEvent, type LedgerId } from "@agentpack/core";
import { attempt, eventJson } from "@agentpack/core/internal";
import { renameOver, syncFolder } from "../disk/files.ts";
import { replaceFile, stage } from "../disk/temp.ts";
import { JOURNAL, ledgerFile, packPath } from "../layout.ts";
import { appendEvents } from "../ledger/append.ts";
import { type Journal, removeJournal, replacements } from "./journal.ts";
import { makeFoldersUndoably, undoable } from "./undo.ts";

interface Plan {
  journal: Journal;
  appends: { file: string; events: LedgerEvent[] }[];
  texts: Map<string, string>;
}

/** Checks the whole change before anything is written. */
function plan(packDir: string, change: Change): Plan {
  const byLedger = new Map<LedgerId, LedgerEvent[]>();
  for (const { ledger, events } of change.append ?? []) {
    // Throws for an event that cannot be stored.
    events.forEach(eventJson);
    if (events.length > 0) byLedger.set(ledger, (byLedger.get(ledger) ?? []).concat(events));
  }
  const journal: Journal = { append: [], pointers: change.pointers ?? {}, files: change.files ?? [] };
  const appends = [...byLedger].map(([ledger, events]) => {
    const file = packPath(packDir, ledgerFile(ledger));
    journal.append.push({ ledger, events, at: statSync(file, { throwIfNoEntry: false })?.size ?? 0 });
    return { file, events };
  });
  const texts = replacements(packDir, journal);
  for (const path of texts.keys()) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    throw new AgentpackError("not-a-file", `${path} is a folder, where a file belongs.`, "Move it away and try again.");
  }
  return { journal, appends, texts };
}

/** One line is its own commit point. New files may go before it: until it is there, nothing refers to them. */
function isOneLine({ journal, appends, texts }: Plan): boolean {
  const [only] = appends;
  if (appends.length !== 1 || only?.events.length !== 1 || Object.keys(journal.pointers).length > 0) return false;
  return existsSync(only.file) && ![...texts.keys()].some((path) => existsSync(path));
}

function commitOneLine(packDir: string, { appends, texts }: Plan, confirmLock: () => void): void {
  undoable((undo) => {
    for (const [path, text] of texts) {
      makeFoldersUndoably(packDir, dirname(path), undo);
      undo.push(() => unlinkSync(path));
      replaceFile(packDir, path, text, true);
    }
    confirmLock();
    for (const { file, events } of appends) appendEvents(file, events, undo);
  });
}

function commitJournaled(packDir: string, { journal, appends, texts }: Plan, confirmLock: () => void): void {
  const staged = new Map<string, string>();
  // All that needs room or permission happens here, while it can still be taken back.
  undoable((undo) => {
    const prepare = (text: string) => {
      const temp = stage(packDir, text, true);
      undo.push(() => unlinkSync(temp));
      return temp;
    };
    for (const [path, text] of texts) staged.set(path, prepare(text));
    const record = prepare(JSON.stringify(journal));
    confirmLock();
    renameOver(record, join(packDir, JOURNAL));
    undo.push(() => removeJournal(packDir));
    syncFolder(packDir);
    for (const path of [...appends.map(({ file }) => file), ...texts.keys()]) {
      makeFoldersUndoably(packDir, dirname(path), undo);
      accessSync(dirname(path), constants.W_OK);
    }
    for (const { file, events } of appends) appendEvents(file, events, undo);
  });
  // The change stands. If a rename fails now, readers see it through the journal and the next writer completes it.
  attempt(() => {
    for (const [path, temp] of staged) renameOver(temp, path);
    for (const folder of new Set([...staged.keys()].map((path) => dirname(path)))) syncFolder(folder);
    removeJournal(packDir);
  });
  for (const temp of staged.values()) if (existsSync(temp)) attempt(() => unlinkSync(temp));
}

/** Makes all of a change durable, or none of it. The caller holds the lock. */
export function commitChange(packDir: string, change: Change, confirmLock: () => void): void {
  const planned = plan(packDir, change);
  if (isOneLine(planned)) commitOneLine(packDir, planned, confirmLock);
  else if (planned.appends.length + planned.texts.size > 0) commitJournaled(packDir, planned, confirmLock);
}
