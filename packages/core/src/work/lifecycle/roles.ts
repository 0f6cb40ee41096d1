import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import { mayEdit } from "../../model/passport.ts";
import { refuseClosed, requireTask } from "../tasks/select.ts";
import { savedFingerprint } from "./binding.ts";
import { type PassportResult, passportResult } from "./result.ts";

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
