import type { Pack } from "@agentpack/core";
import type { PipelineEvent } from "./events.ts";
import type { Project } from "./project.ts";

/** Makes a task the active one of the worktree where it writes. An active task that this parks is taken up again. */
export function holder(
  task: string,
  emit: (event: PipelineEvent) => void,
): { take(project: Project): Promise<void>; release(): Promise<void> } {
  let displaced: { pack: Pack; id: string } | undefined;
  return {
    async take({ pack, store }) {
      const { status } = (await pack.passport()).passport;
      const current = await store.current();
      if (current === task && status === "blocked") await pack.unblockTask();
      if (current === task) return;
      const { parked, findings } = await pack.switchTask({ id: task });
      const notice = findings.find(({ code }) => code === "parked");
      if (!parked || !notice) return;
      displaced = { pack, id: parked };
      emit({ type: "warning", ...notice, hint: "It is taken up again when this run ends." });
    },
    async release() {
      await displaced?.pack.switchTask({ id: displaced.id });
    },
  };
}
