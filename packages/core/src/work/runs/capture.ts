import { readCommand } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { readHistory, standing } from "../../ledger/history.ts";
import { firstAttempt, write } from "../../ledger/write.ts";
import type { LedgerEvent, Payload } from "../../model/events/all.ts";
import type { HappeningOf } from "../../model/happenings.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { Begun } from "../chats/ledger/memory.ts";
import { brief } from "../chats/ledger/write.ts";
import { assess } from "../evidence/assess.ts";
import { keepOutput } from "../evidence/output.ts";
import { evidenceIn } from "../evidence/records.ts";
import { addChecks } from "../evidence/store.ts";
import type { Watched } from "./settle.ts";

type EndedCommand = Omit<HappeningOf<"after-command">, "type">;

const OUR_RUN =
  /\bagentpack(?:-cli)?(?:@\S+)?(?: +--[\w=-]+(?: +[\w./-]+)??){0,4} +run\b(?:'[^']*'|"[^"]*"|\d*>&\d|[^|;&\n'"])*/g;

/** `agentpack run` records its command itself, so that part of a line is left as a step that checks nothing. */
const withoutOurRuns = (command: string): string => command.replace(OUR_RUN, "agentpack");

export function isCheck({ workspace: { dir, root }, config }: Context, command: string): boolean {
  const { checks } = readCommand(withoutOurRuns(command), { dir, root, families: config.evidence.families });
  return checks.some(({ family }) => family !== "other");
}

async function assessCall(ctx: Context, ended: EndedCommand) {
  const kept = keepOutput(ctx.redact);
  kept.write(new TextEncoder().encode(ended.output), "stdout");
  const output = kept.finish().text;
  const { exitCode, failed, interrupted, background } = ended;
  const command = ctx.redact(ended.command.trim()).slice(0, 16_000);
  const assessed = await assess(ctx, {
    command: withoutOurRuns(command),
    output,
    exitCode,
    failed,
    interrupted,
    background,
  });
  return { ...assessed, command, output };
}

/** What a line's checks showed, in brief. */
export function describeResult(ctx: Context, checks: Payload<"evidence">[]): string {
  const outcomes = [...new Set(checks.map(({ family, outcome }) => `${family} ${outcome}`))].join(", ");
  const { summary } = checks.find(({ outcome }) => outcome === "failed") ?? checks.at(-1) ?? {};
  return brief(ctx, summary ? `${outcomes}: ${summary}` : outcomes, 300);
}

/** The same for a command that began in `dir`. Undefined if it is no check. */
export async function resultOf(base: Context, ended: EndedCommand, dir: string): Promise<string | undefined> {
  const ctx = { ...base, workspace: { ...base.workspace, dir } };
  return isCheck(ctx, ended.command) ? describeResult(ctx, (await assessCall(ctx, ended)).checks) : undefined;
}

/**
 * One tool call is one piece of evidence, whichever hook or import comes with it first. Null for a repeat, also of
 * one in the `earlier` ledgers.
 */
export async function captureCall(
  ctx: Context,
  ledger: LedgerId,
  ended: EndedCommand & { call: string },
  origin: "hook" | "transcript",
  seen?: Pick<Watched, "before" | "after">,
  earlier: LedgerId[] = [],
): Promise<LedgerEvent[] | null> {
  const operation = { name: "call", ledger, key: `call:${ended.call}` };
  for (const ledger of earlier) if (await firstAttempt(ctx, { ...operation, ledger })) return null;
  const { command, output, ...assessed } = await assessCall(ctx, ended);
  const watched = seen && { ...seen, command: withoutOurRuns(command), output };
  const checks = watched
    ? await (await import("./settle.ts")).settle(ctx, ledger, assessed, watched)
    : assessed.checks.map((check) => ({ ...check, aside: !assessed.bindable || undefined }));
  const shared = { kind: "command", command, exitCode: ended.exitCode, origin };
  let events: LedgerEvent[] | null = null;
  await write(ctx, operation, async (writer) => {
    events = await addChecks(
      ctx,
      writer,
      ledger,
      output,
      checks.map((check) => ({ ...shared, ...check })),
    );
    return events[0] ?? null;
  });
  return events;
}

/** Replaces a line's records, which a hook had no time to bind to the files, with bound ones. */
export async function bindLate(
  base: Context,
  { dir, ledger, ids, failed, interrupted }: NonNullable<Begun["unbound"]>,
  seen: Pick<Watched, "before" | "after">,
): Promise<void> {
  const ctx = { ...base, workspace: { ...base.workspace, dir } };
  const unbound = evidenceIn(standing((await readHistory(ctx, ledger)).events)).filter(({ id }) => ids.includes(id));
  const [first] = unbound;
  if (!first?.command || unbound.length < ids.length) return;
  const { command, exitCode, path, kind, origin } = first;
  const output = (path && (await ctx.store.readFile(path))) || "";
  const line = { command: withoutOurRuns(command), output };
  const assessed = await assess(ctx, { ...line, exitCode: exitCode ?? undefined, failed, interrupted });
  const checks = await (await import("./settle.ts")).settle(ctx, ledger, assessed, { ...seen, ...line });
  if (checks.length !== ids.length || !checks.some(({ fingerprint }) => fingerprint)) return;
  await write(ctx, { name: "call", ledger, key: `bound:${first.id}` }, async (writer) => {
    // Packages may have been installed since it ended.
    const drafts = checks.map((check, at) => ({
      kind,
      command,
      exitCode,
      origin,
      ...check,
      installed: unbound[at]?.installed,
    }));
    const [bound = null] = await addChecks(ctx, writer, ledger, output, drafts);
    for (const { id: target } of unbound)
      await writer.add(ledger, { type: "retract", target, reason: `Bound to the files in ${writer.id}` });
    return bound;
  });
}
