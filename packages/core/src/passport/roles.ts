import type { Context } from "../context.ts";
import type { Input } from "../inputs.ts";
import { write } from "../ledger/write.ts";
import { savedFingerprint } from "./binding.ts";
import { type PassportResult, passportResult } from "./result.ts";
import { mayEdit } from "./schema.ts";
import { refuseClosed, requireTask } from "./select.ts";
import { taskProjection } from "./task-view.ts";

/** Sets a lane's status or summary. With neither, it only reports. */
export async function setRole(ctx: Context, { role, status, summary, key }: Input<"setRole">): Promise<PassportResult> {
  const { id } = (await requireTask(ctx)).passport;
  if (status !== undefined || summary !== undefined) {
    // With this, an audit can tell whether files changed while a role that may not edit had the floor.
    const fingerprint = status === "active" && !mayEdit(role) ? await savedFingerprint(ctx) : undefined;
    await write(ctx, { name: `task-role-${role}`, ledger: id, key }, async (writer) => {
      refuseClosed(await writer.load(taskProjection(id)));
      return writer.add(id, { type: "task-role", lane: role, status, summary, fingerprint }, writer.id);
    });
  }
  return passportResult(ctx, id);
}
