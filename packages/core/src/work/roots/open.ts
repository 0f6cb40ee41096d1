import { AgentpackError, type Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import { type Context, openContext } from "../../ledger/context.ts";
import { readOnlyStore, readOnlyWorkspace } from "./read-only.ts";

/** Another pack as a context through which nothing can be written, and which has no roots of its own. */
export async function openOther(ctx: Context, dir: string): Promise<Context> {
  if (!ctx.openRoot) {
    throw new AgentpackError(
      "unsupported",
      "This program cannot open other packs.",
      "Pass `openRoot` to `createPack`.",
    );
  }
  const { store, workspace } = await ctx.openRoot(dir);
  if (store.location === ctx.store.location) {
    const hint = "This pack is always searched. Name the folder of another project.";
    throw new AgentpackError("invalid-input", `${store.location} is this same pack.`, hint);
  }
  const other = await openContext(
    {
      store: readOnlyStore(store, ctx.redact),
      workspace: readOnlyWorkspace(workspace),
      now: ctx.now,
      countTokens: ctx.countTokens,
      onWarning: (warning) => ctx.warn({ ...warning, message: ctx.redact(warning.message) }),
    },
    new Map(),
  );
  return { ...other, config: { ...other.config, roots: null }, redact: (text) => ctx.redact(other.redact(text)) };
}

export function rootProblem(ctx: Context, name: string, error: unknown): Finding {
  const shown = oneLine(name, 80);
  const cause = ctx.redact(error instanceof Error ? error.message : String(error));
  return {
    code: "unreadable-root",
    message: `The root "${shown}" cannot be read: ${oneLine(cause)}`,
    hint: `Correct its path in config.json, fix that pack, or run \`agentpack roots remove ${/^[\w.-]+$/.test(shown) ? shown : "<name>"}\`.`,
  };
}
