import { setTimeout } from "node:timers/promises";
import { runHook } from "@agentpack/clients";
import { createPack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, locate } from "@agentpack/store-fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { project } from "./project.ts";

test("a request is kept on a machine so busy that starting took all of the hook's time", async () => {
  const repo = project();
  const uptime = vi.spyOn(process, "uptime").mockReturnValue(3);
  onTestFinished(() => uptime.mockRestore());
  const place = await locate(repo.root);
  const [store, workspace] = [fsStore(place), gitWorkspace(place)];
  const head = workspace.repository.head;
  vi.spyOn(workspace.repository, "head").mockImplementationOnce(() => setTimeout(900).then(head));
  const pack = createPack({ store, workspace });
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: repo.root, prompt: "Never use eval" };
  const open = async () => ({ place, store, pack });
  await runHook("claude", { cwd: repo.root, env: {}, stdin: () => JSON.stringify(event), open });
  expect((await pack.log()).turns).toMatchObject([{ request: "Never use eval" }]);
});
