import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "@agentpack/core";
import { fields } from "../happenings/fields.ts";

/** npm does not read git's own list of exclusions, which is all that hides a local install. */
export function publishedFindings(root: string, localFiles: string[]): Finding[] {
  const manifest = join(root, "package.json");
  if (localFiles.length === 0 || !existsSync(manifest)) return [];
  const { name, version, private: isPrivate, files } = fields(readFileSync(manifest, "utf8"));
  if (!name || !version || isPrivate || files) return [];
  const list = [".npmignore", ".gitignore"].map((file) => join(root, file)).find(existsSync);
  const lines = list ? readFileSync(list, "utf8").split("\n") : [];
  const ignored = lines.map((line) => line.trim().replace(/^\/|\/\**$/g, ""));
  const isIgnored = (path: string) => ignored.some((line) => line === ".*" || `${path}/`.startsWith(`${line}/`));
  const exposed = localFiles.filter((path) => !isIgnored(path));
  if (exposed.length === 0) return [];
  return [
    {
      code: "would-be-published",
      message: `\`npm publish\` here would include ${exposed.join(", ")}, with a path of this machine.`,
      hint: 'Add a "files" list or "private": true to package.json, or use `agentpack install --global`, which adds nothing here.',
    },
  ];
}
