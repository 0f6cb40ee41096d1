/** A file, relative to the project or the home folder, and the key in it. A name ending in `/*` stands for a folder's files. */
export type Spot = [file: string, key: string];

/** How a client turns a server off without losing its entry. */
export type Switch =
  /** `enabled = false` in the entry. */
  | { type: "field" }
  /** A list of names, in any of these files. A name is added to the first. */
  | { type: "list"; files: [string, ...string[]]; path: string[] }
  /** The client has no switch in the project's files, so the entry waits in the pack. */
  | { type: "none" };

/** Where a client keeps what it loads. */
export interface Layout {
  servers: Spot[];
  switch: Switch;
  hooks: Spot[];
  plugins: Spot[];
  /** Folders in which each entry is a plugin. */
  pluginFolders: string[];
  /** Under the home folder: servers that load in every project. */
  globalServers: Spot[];
  /** Files that the client ignores in silence unless they are plain JSON. */
  plainJson?: string[];
}
