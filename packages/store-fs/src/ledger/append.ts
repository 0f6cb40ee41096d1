import { existsSync, fstatSync, fsyncSync, ftruncateSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import type { LedgerEvent } from "@agentpack/core";
import type { Undo } from "../commit/undo.ts";
import { readAt, syncFolder, withFile, writeAll } from "../disk/files.ts";
import { findInLedger } from "./find.ts";
import { NEWLINE, refuseUtf16 } from "./lines.ts";
import { notAmong } from "./read.ts";

/** The bytes that add `events` to a ledger of `size` bytes. They first end a torn line, which would swallow them. */
function bytesFor(fd: number, size: number, events: LedgerEvent[]): Buffer {
  const ended = size === 0 || readAt(fd, size - 1, 1)[0] === NEWLINE;
  return Buffer.from(`${ended ? "" : "\n"}${events.map((event) => `${JSON.stringify(event)}\n`).join("")}`);
}

function cutBack(file: string, size: number): void {
  withFile(file, "r+", (fd) => {
    ftruncateSync(fd, size);
    fsyncSync(fd);
  });
}

/** One write and one fsync. The caller holds the lock. */
export function appendEvents(file: string, events: LedgerEvent[], undo: Undo): void {
  const isNew = !existsSync(file);
  withFile(file, "a+", (fd) => {
    const { size } = fstatSync(fd);
    refuseUtf16(fd, file);
    undo.push(() => (isNew ? unlinkSync(file) : cutBack(file, size)));
    writeAll(fd, bytesFor(fd, size, events));
    fsyncSync(fd);
    if (size === 0) syncFolder(dirname(file));
  });
}

/** Completes an append that began at offset `at` and may have stopped anywhere, even inside a line. */
export function finishAppend(file: string, events: LedgerEvent[], at: number): void {
  withFile(file, "a+", (fd) => {
    const { size } = fstatSync(fd);
    const whole = bytesFor(fd, Math.min(at, size), events);
    const written = readAt(fd, at, whole.length);
    if (at <= size && written.equals(whole.subarray(0, written.length))) {
      writeAll(fd, whole.subarray(written.length));
    } else {
      // The ledger was edited since, so only ids can tell what is missing.
      const missing = notAmong(findInLedger(file, ""), events);
      if (missing.length > 0) writeAll(fd, bytesFor(fd, size, missing));
    }
    fsyncSync(fd);
  });
  syncFolder(dirname(file));
}
