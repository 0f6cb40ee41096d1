import { AgentpackError } from "../../base/error.ts";
import { anonymiser } from "../../base/redaction/anonymise.ts";
import type { Context } from "../../ledger/context.ts";
import type { Transfer } from "../../model/ports/transfer.ts";
import { machineOf } from "../machine.ts";
import { editStrings, staysInside } from "./paths.ts";

/** Makes what is stored fit to leave the machine: redacted again, and without its folders or its user's name. */
export interface Outgoing {
  text(text: string): string;
  fields<Value>(value: Value): Value;
}

/** `words` are replaced as well, each by its value. */
export async function outgoing(ctx: Context, words: Map<string, string> = new Map()): Promise<Outgoing> {
  const anonymise = anonymiser(await machineOf(ctx));
  const reworded = (stored: string) => [...words].reduce((rest, [word, to]) => rest.replaceAll(word, to), stored);
  // Redaction comes before names go: a secret that holds a path or a name would no longer be recognised.
  const text = (stored: string) => anonymise(ctx.redact(reworded(stored)));
  const path = (stored: string, field: string) =>
    staysInside(stored) ? ctx.redact(stored) : field === "dir" ? "(elsewhere)" : undefined;
  return { text, fields: (value) => editStrings(value, { text, path }) };
}

export function transferOf(ctx: Context): Transfer {
  if (ctx.workspace.transfer) return ctx.workspace.transfer;
  const hint = "Leave out --with-changes, or use a workspace that has the `transfer` part.";
  throw new AgentpackError("unsupported", "This workspace cannot move changed files.", hint);
}
