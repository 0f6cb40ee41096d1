import type { Clients } from "@agentpack/core";

/** Core's view of the agent clients on this machine, for the worktree whose top is `root`. Loads nothing until used. */
export const agentClients = (root: string): Clients => ({
  async readTranscript({ client, ...request }) {
    const [{ FORMATS }, { readPage }] = await Promise.all([
      import("./transcripts/formats.ts"),
      import("./transcripts/read.ts"),
    ]);
    const load = Object.entries(FORMATS).find(([name]) => name === client)?.[1];
    return (load && readPage((await load()).format, root, request)?.page) ?? null;
  },
  isRunning: async (name) => (await import("./processes.ts")).isRunning(name),
});
