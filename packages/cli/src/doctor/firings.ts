import type { ClientSetup } from "@agentpack/clients";
import type { Status } from "@agentpack/core";
import { type Problem, warning } from "./problem.ts";

/** When a client's hook last ran in this worktree, if ever. For a global hook, when it last took a prompt anywhere. */
export interface Firing {
  client: string;
  at: string | null;
  global?: true;
}

const hasOurHook = ({ client, hooks, plugins }: ClientSetup): boolean =>
  hooks.some(({ runs }) => runs.includes("agentpack") && runs.endsWith(` hook ${client}`)) ||
  (client === "opencode" && plugins.some(({ name }) => name.startsWith("agentpack")));

export function firings(setups: ClientSetup[], fired: Status["hooks"]): Firing[] {
  const silent = setups.filter((setup) => hasOurHook(setup) && !fired.some(({ client }) => client === setup.client));
  return [...fired, ...silent.map(({ client }) => ({ client, at: null }))];
}

export const neverFired = (all: Firing[]): Problem[] =>
  all
    .filter(({ at }) => at === null)
    .map(({ client, global }) =>
      warning({
        code: "hook-never-fired",
        message: `The ${global ? `global ${client} hook has never fired` : `${client} hook has never fired in this worktree`}, and clients skip untrusted hooks in silence.`,
        hint: `Start a chat ${global ? "in a git repository" : "here"}. If this stays, it waits to be trusted: \`agentpack install ${client}${global ? " --global" : ""}\` prints the steps.`,
      }),
    );
