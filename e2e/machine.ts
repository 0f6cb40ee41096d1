import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";
import { cleanEnv, folder } from "#kit";
import type { Client } from "./clients/client.ts";
import { PINNED } from "./launch.ts";
import type { Step } from "./model/replies.ts";
import { type Script, scriptedModel } from "./model/server.ts";
import type { Project } from "./project.ts";

const TOOLS = ["git", "npm", "sh", "bash"];

export interface Machine {
  /** The whole environment for a program that starts clients by name. */
  env: Record<string, string>;
  requests: string[];
}

function toolPath(name: string): string {
  const paths = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`These tests need ${name} on PATH.`);
  return found;
}

/** A user who has only these pinned clients, aimed at a scripted model, and has trusted only the project's own folder. */
export async function machine(
  { home, root }: Pick<Project, "home" | "root">,
  clients: Client[],
  steps: Step[] | Script,
): Promise<Machine> {
  const model = await scriptedModel(steps);
  onTestFinished(model.close);
  const [bin, tmp] = [join(home, "bin"), join(home, "tmp")];
  for (const dir of [bin, tmp]) mkdirSync(dir, { recursive: true });
  const link = (name: string, target: string) => existsSync(join(bin, name)) || symlinkSync(target, join(bin, name));
  link("node", process.execPath);
  for (const name of TOOLS) link(name, toolPath(name));

  const env = cleanEnv({ PATH: bin, HOME: home, TMPDIR: tmp });
  for (const client of clients) {
    const setUp = client.setUp({ url: model.url, home, trusted: [root] });
    link(client.name, join(PINNED, client.name));
    folder(home).write(setUp.files);
    Object.assign(env, setUp.env);
  }
  // This would trust every folder.
  const { GEMINI_CLI_TRUST_WORKSPACE: _, ...narrow }: Record<string, string> = env;
  return { env: narrow, requests: model.requests };
}
