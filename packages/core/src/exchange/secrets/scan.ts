import { AgentpackError } from "../../base/error.ts";
import { createDetector, type SecretKind } from "../../base/redaction/redactor.ts";
import { MARKER } from "../../base/redaction/span.ts";
import { type Context, redactorOptions } from "../../ledger/context.ts";
import { readFrame } from "../../ledger/frame.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { StoredTexts } from "../../model/ports/store.ts";
import { cleanStored } from "./clean.ts";
import { type JsonPlace, jsonStart, type Rules } from "./json.ts";
import { type SecretSnapshot, searchSnapshots } from "./snapshots.ts";
import { harmlessId } from "./task-id.ts";

/** Where a secret is stored. It never holds the secret. */
export interface SecretFinding {
  /** Relative to the pack, or absolute in a spool. A part that may hold a secret is masked. */
  file: string;
  line: number | null;
  event: string | null;
  /** The path to the value in its JSON, such as `nextActions.0`. */
  field: string | null;
  /** `unreadable` for a file that could not be looked into. */
  kind: SecretKind | "unreadable";
}

/** The secrets found in a pack's text, snapshots and task ids. */
export interface SecretScan {
  /** Whether the records and the tasks' ids are clean. Snapshots do not count. */
  ok: boolean;
  findings: SecretFinding[];
  snapshots: SecretSnapshot[];
  /** The tasks whose id may hold a secret from their title, with that part masked. */
  tasks: string[];
}

export interface Search {
  texts: StoredTexts;
  rules: Rules;
  /** Without the records, which a search meets as text. */
  events: LedgerEvent[];
  tasks: string[];
  /** Makes a path or a message fit to print. */
  mask(text: string): string;
}

export async function beginSearch(ctx: Context): Promise<Search> {
  const { texts } = ctx.store;
  if (!texts) throw new AgentpackError("unsupported", "This store cannot list what it holds.", "Use `fsStore`.");
  const rules = {
    all: createDetector(redactorOptions(ctx.workspace, ctx.config)),
    builtIn: createDetector({ environment: {}, names: [], patterns: [] }),
  };
  // A warning about a damaged line would spell out the task's id.
  const quietly = { ...ctx, histories: new Map(), warn() {} };
  const ledgers: LedgerEvent[][] = [];
  const masked = new Map<string, string>();
  for (const ledger of [null, ...(await ctx.store.tasks()).sort()]) {
    // A ledger that cannot be read is reported with the other files.
    const events = await readFrame(quietly, ledger).catch(() => null);
    ledgers.push(events ?? []);
    if (!ledger || (events && harmlessId(ctx, ledger, events) === ledger)) continue;
    // Without its ledger nothing shows that the id is harmless. The ledger is then a finding too.
    const [, date = "", random = ""] = /^task_(\d{8}_).+(_[^_]+)$/.exec(ledger) ?? [];
    masked.set(ledger, `task_${date}${MARKER}${random}`);
  }
  const mask = (text: string) =>
    ctx.redact([...masked].reduce((rest, [id, shown]) => rest.replaceAll(id, shown), text));
  return { texts, rules, events: ledgers.flat(), tasks: [...masked.values()], mask };
}

async function findInRecords({ texts, rules, mask }: Search): Promise<SecretFinding[]> {
  const findings: SecretFinding[] = [];
  let place: JsonPlace | undefined;
  for await (const stored of texts.list({ inParts: true })) {
    if (!("text" in stored)) {
      findings.push({ file: mask(stored.path), line: null, event: null, field: null, kind: "unreadable" });
      continue;
    }
    if (!stored.linesBefore) place = stored.linesBefore === 0 && stored.role !== "ledger" ? jsonStart() : undefined;
    for (const { line, field, kind } of cleanStored(rules, stored, place).hits) {
      const id = stored.eventAt?.(line);
      const event = id ? rules.builtIn.redact(id) : null;
      findings.push({
        file: mask(stored.path),
        line: line + (stored.linesBefore ?? 0),
        event,
        field: field && mask(field),
        kind,
      });
    }
  }
  return findings;
}

export async function report(ctx: Context, search: Search): Promise<SecretScan> {
  const findings = await findInRecords(search);
  const snapshots = await searchSnapshots(ctx, search.rules.all, search.events);
  return { ok: findings.length + search.tasks.length === 0, findings, snapshots, tasks: search.tasks };
}

export const scanSecrets = async (ctx: Context): Promise<SecretScan> => report(ctx, await beginSearch(ctx));
