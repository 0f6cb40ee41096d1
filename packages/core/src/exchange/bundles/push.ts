import { AgentpackError } from "../../base/error.ts";
import { listSome, plural } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import { withoutForgottenChats } from "./chats.ts";
import { collectBundle } from "./export.ts";
import { encodeBundle } from "./file.ts";
import { readLineages } from "./lineage.ts";
import { isAnotherTask } from "./merge.ts";
import { readRemote, withRemote } from "./remote.ts";
import { unionOf } from "./union.ts";

/** Each lost round is another push that went through, so only a crowd uses these up. */
const MAX_ROUNDS = 50;

function divergedError(task: string, paths: string[]): AgentpackError {
  return new AgentpackError(
    "changes-conflict",
    `The records were pushed, but not the changes: the remote holds other work on ${listSome(paths, 10)}.`,
    `Set yours aside with \`git stash -u\`, run \`agentpack bundle pull <remote> ${task} --with-changes --write\`, merge the two, and push again.`,
  );
}

export async function pushBundle(
  ctx: Context,
  { remote: name, ...input }: Input<"pushBundle">,
): Promise<{ taskId: string; ref: string; pushed: boolean }> {
  const ours = await collectBundle(ctx, input);
  const { task } = ours;
  const seen = await readLineages(ctx, task);
  const unpushed = (await ctx.workspace.sync?.unpushed())?.count;
  if (unpushed) {
    const message = `The work rests on ${plural(unpushed, "commit")} that no remote has, and a bundle holds no commits.`;
    ctx.warn({ code: "unpushed-base", message, hint: "Run `git push` too, or send it all with `agentpack sync`." });
  }
  return withRemote(ctx, name, "push", async (remote) => {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const theirs = await readRemote(remote, task);
      if (theirs && isAnotherTask(ours.events, theirs.bundle.events)) {
        const hint = "Make a copy with `agentpack bundle export` and `bundle import --as-new`, and push that.";
        throw new AgentpackError("task-incompatible", `The remote holds another task with the id ${task}.`, hint);
      }
      const { bundle, diverged } = theirs ? await unionOf(ours, theirs.bundle, seen) : { bundle: ours, diverged: [] };
      const { bytes, digest } = encodeBundle({ ...bundle, chats: await withoutForgottenChats(ctx, bundle.chats) });
      const pushed = digest !== theirs?.digest;
      if (pushed && !(await remote.replace(task, theirs?.version ?? null, bytes))) continue;
      if (diverged.length > 0) throw divergedError(task, diverged);
      return { taskId: task, ref: remote.refOf(task), pushed };
    }
    throw new AgentpackError("git-failed", "Other pushes of this task kept coming first.", "Push again.");
  });
}
