import type { Clients } from "@agentpack/core";
import { TRANSCRIPT_CLIENTS } from "./transcripts/index.ts";

/** Core's view of the agent clients on this machine, for the worktree whose top is `root`. Loads nothing until used. */
export const agentClients = (root: string): Clients => ({
  async readTranscript({ client, ...request }) {
    const [{ formatOf }, { readPage }] = await Promise.all([
      import("./transcripts/formats.ts"),
      import("./transcripts/read.ts"),
    ]);
    const known = TRANSCRIPT_CLIENTS.find((name) => name === client);
    return (known && readPage(await formatOf(known, request.file), root, request)?.page) ?? null;
  },
  isRunning: async (name) => (await import("./processes.ts")).isRunning(name),
});
