import { oneLine, plainText } from "@agentpack/core";
import type { Result } from "./events.ts";
import { readProgress } from "./progress.ts";
import type { Project } from "./project.ts";
import { outputOf } from "./stages/material.ts";
import { storedPlan } from "./stored-plan.ts";

/** Writes research.md, task.md and status.md from the passport, so they can be deleted, and hold nothing unredacted. */
export async function writeExports({ pack, store }: Project, task: string, state: string | Result): Promise<void> {
  const write = (name: string, text: string) =>
    store.writeView(`tasks/${task}/exports/${name}`, `${plainText(text).trimEnd()}\n`);
  const research = await outputOf(pack, (await readProgress(pack))?.research);
  if (research) await write("research.md", `# Research\n\n${research}`);
  const request = `# Request\n\n${(await pack.passport()).passport.objective}`;
  await write("task.md", (await storedPlan(pack)) ? (await pack.exportPlan()).markdown : request);
  const { checkpoints } = await pack.listCheckpoints();
  const stages = checkpoints.filter(({ summary }) => /^[a-z-]+: /.test(summary));
  const headline = typeof state === "string" ? state : `${state.outcome}. ${state.message}`;
  await write(
    "status.md",
    [
      `# Status\n\n${oneLine(headline)}\n\n## Stages\n`,
      ...stages.map(({ createdAt, summary }) => `- ${createdAt.slice(0, 19)}Z ${oneLine(summary)}`),
    ].join("\n"),
  );
}
