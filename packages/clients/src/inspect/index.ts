import type { Finding, Place } from "@agentpack/core";
import type { ServerChange } from "./change.ts";
import type { PinnedServer } from "./global.ts";
import type { ClientSetup } from "./list.ts";
import type { ServerRequest } from "./plan.ts";

export { HOOK_ERRORS } from "../names.ts";
export type { ClientSetup, PinnedServer, ServerChange, ServerRequest };

/** Each client's servers, hooks and plugins in a project. Starts nothing; a file that cannot be read is a finding. */
export const listClients = async (place: Place): Promise<{ clients: ClientSetup[]; findings: Finding[] }> =>
  (await import("./list.ts")).list(place);

/** Switches or removes a server's entry, and keeps every other byte. What is taken out is first saved in the pack. */
export const changeServer = async (place: Place, request: ServerRequest): Promise<ServerChange> =>
  (await import("./change.ts")).change(place, request);

/** Reads the clients' settings under a home folder, and writes nothing. */
export const pinnedServers = async (home: string): Promise<PinnedServer[]> =>
  (await import("./global.ts")).pinned(home);
