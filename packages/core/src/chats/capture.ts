import { readCommand } from "../commands/read.ts";
import type { Context } from "../context.ts";
import { assess } from "../evidence/assess.ts";
import { keepOutput } from "../evidence/output.ts";
import { addChecks } from "../evidence/store.ts";
import type { LedgerEvent, Payload } from "../ledger/events.ts";
import { write } from "../ledger/write.ts";
import type { LedgerId } from "../ports/store.ts";
import type { Happening } from "./inputs.ts";
import { brief, type Trail } from "./trail.ts";

export type EndedCommand = Omit<Extract<Happening, { type: "after-command" }>, "type">;

const OUR_RUN =
  /\bagentpack(?:-cli)?(?:@\S+)?(?: +--[\w=-]+(?: +[\w./-]+)??){0,4} +run\b(?:'[^']*'|"[^"]*"|\d*>&\d|[^|;&\n'"])*/g;

/** `agentpack run` records its command itself, so that part of a line is left as a step that checks nothing. */
const withoutOurRuns = (command: string): string => command.replace(OUR_RUN, "agentpack");

export function isCheck({ workspace: { dir, root }, config }: Context, command: string): boolean {
  const { checks } = readCommand(withoutOurRuns(command), { dir, root, families: config.evidence.families });
  return checks.some(({ family }) => family !== "other");
}

/** One tool call is one piece of evidence, whichever hook or import comes with it first. Null for a repeat. */
export async function captureCall(
  ctx: Context,
  ledger: LedgerId,
  ended: EndedCommand & { call: string },
  origin: "hook" | "transcript",
  bound: Payload<"evidence"> = {},
): Promise<LedgerEvent[] | null> {
  const kept = keepOutput(ctx.redact);
  kept.write(new TextEncoder().encode(ended.output), "stdout");
  const output = kept.finish().text;
  const { exitCode, interrupted, background } = ended;
  const command = ctx.redact(ended.command.trim()).slice(0, 16_000);
  const { checks, bindable, formatter } = assess(ctx, {
    command: withoutOurRuns(command),
    output,
    exitCode,
    interrupted,
    background,
  });
  const shared = {
    kind: "command",
    command,
    exitCode,
    origin,
    ...(bindable && bound),
    formatter: (bound.changedDuring && formatter) || undefined,
  };
  let events: LedgerEvent[] | null = null;
  await write(ctx, { name: "call", ledger, key: `call:${ended.call}` }, async (writer) => {
    events = await addChecks(
      writer,
      ledger,
      output,
      checks.map((check) => ({ ...shared, ...check })),
    );
    return events[0] ?? null;
  });
  return events;
}

export function noteChecks(ctx: Context, trail: Trail, events: LedgerEvent[], at: string): void {
  const lines = events.map(({ command, family, outcome }) => ({
    text: `${brief(ctx, String(command), 60)} (${family} ${outcome})`,
    at,
  }));
  const earlier = trail.checks.filter(({ text }) => !lines.some((line) => line.text === text));
  trail.checks = [...earlier, ...lines].slice(-5);
}
