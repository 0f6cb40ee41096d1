import type { Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { git, records } from "./native.ts";

export async function pathsBeside(place: Place, path: string, head?: string): Promise<string[] | null> {
  if (!place.git) return null;
  async function filesOf(commit: string) {
    const output = await git(place.root, ["ls-tree", "-r", "-z", "--name-only", commit]);
    return output === null ? null : records(output).map(toText);
  }
  const named = head && /^[0-9a-f]+$/.test(head) ? await filesOf(head) : null;
  if (named) return named;
  const today = await filesOf("HEAD");
  if (!today || today.includes(path)) return today;
  const removal = (await git(place.root, ["rev-list", "-1", "HEAD", "--", `:(literal)${path}`]))?.toString().trim();
  return removal ? filesOf(`${removal}^`) : null;
}
