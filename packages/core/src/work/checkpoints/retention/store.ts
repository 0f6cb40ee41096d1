import { AgentpackError, type Finding } from "../../../base/error.ts";
import type { Context } from "../../../ledger/context.ts";
import type { RecordBytes, SnapshotStorage, StoreBytes } from "../../../model/ports/storage.ts";

export function storageOf(ctx: Context): SnapshotStorage {
  if (ctx.workspace.storage) return ctx.workspace.storage;
  throw new AgentpackError("unsupported", "This workspace has no snapshot store to manage.", "Use `gitWorkspace`.");
}

export const totalOf = (bytes: StoreBytes | RecordBytes): number => Object.values(bytes).reduce((a, b) => a + b, 0);

const RAISE = "raise checkpoint.maxStoreBytes in the pack's config.json";

export const overCap = (ctx: Context, bytes: number): Finding => ({
  code: "store-over-cap",
  message: `The snapshot store holds ${bytes} bytes, over its cap of ${ctx.config.checkpoint.maxStoreBytes}.`,
  hint: `See what can go with \`agentpack storage gc\`, or ${RAISE}.`,
});

export const storeFull = (ctx: Context): Finding => ({
  code: "store-full",
  message: `What the snapshot store must keep is over its cap of ${ctx.config.checkpoint.maxStoreBytes} bytes, so no automatic checkpoints are taken.`,
  hint: `See why with \`agentpack storage gc\`, or ${RAISE}.`,
});
