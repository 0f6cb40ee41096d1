import { spawnSync } from "node:child_process";
import { systemFolder } from "@agentpack/core";

/** Asks git, without the variables that would point it at another repository. The status is null without git. */
export function askGit(cwd: string, ...args: string[]): { status: number | null; stdout: string } {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/.test(name)));
  const { status, stdout } = spawnSync("git", ["-C", cwd, "--no-optional-locks", ...args], {
    cwd: systemFolder(process.env),
    env,
    encoding: "utf8",
  });
  return { status, stdout: stdout ?? "" };
}
