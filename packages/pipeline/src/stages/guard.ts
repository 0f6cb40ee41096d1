import { posix } from "node:path";
import { textOf } from "../commands.ts";
import type { Progress } from "../progress.ts";
import { storedPlan } from "../stored-plan.ts";
import type { Guard } from "./frozen.ts";
import { reachOf } from "./reach.ts";
import type { Tools } from "./stage.ts";

export const plannedFiles = async ({ pack }: Tools): Promise<string[]> => (await storedPlan(pack))?.plan.files ?? [];

/** Gathers what tells a change to the test runner from a change to the code. */
export async function guardOf(tools: Tools, { testCommand = "", folder = ".", tests }: Progress): Promise<Guard> {
  const { files, root } = tools.workspace;
  const packages = (await files.scan())
    .files()
    .flatMap(({ path }) => (posix.basename(path) === "package.json" ? posix.dirname(path) : []));
  const reach = reachOf(testCommand, folder, packages, (path) => textOf(root, path));
  return { ...reach, tests, planned: await plannedFiles(tools) };
}
