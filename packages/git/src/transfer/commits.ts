import type { Place } from "@agentpack/core";
import { git } from "../repository/native.ts";

const UNPUSHED = ["HEAD", "--not", "--remotes", "--"];

export const countUnpushed = async ({ root }: Place): Promise<number> =>
  Number(await git(root, ["rev-list", "--count", ...UNPUSHED]));
