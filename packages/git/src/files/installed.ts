import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";

// Installed packages are too many to scan. Each package manager keeps a short record of what it has put there.

const STAMPS = {
  node_modules: [".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"],
  vendor: ["composer/installed.json", "modules.txt"],
};
const VIRTUAL_ENVIRONMENTS = [".venv", "venv", "env"];
/** These are the same on every machine. Most projects track them, but some ignore them. */
const LOCKS = [
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "uv.lock",
  "poetry.lock",
  "Cargo.lock",
  "Gemfile.lock",
  "composer.lock",
];

const contentOf = (file: string): string[] =>
  attempt(() => [hash("sha1", readFileSync(file, "latin1").replaceAll("\r\n", "\n"))]) ?? [];
const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder).sort()) ?? [];

function distributionsIn(environment: string): string[] {
  const sites = namesIn(join(environment, "lib")).map((python) => join("lib", python, "site-packages"));
  const names = [...sites, join("Lib", "site-packages")].flatMap((site) => namesIn(join(environment, site)));
  return names.filter((name) => name.endsWith(".dist-info"));
}

function stampsIn(folder: string): [name: string, parts: string[]][] {
  const here = new Set(namesIn(folder));
  const stamped = Object.entries(STAMPS).filter(([name]) => here.has(name));
  return [
    ...stamped.map(([name, files]): [string, string[]] => {
      const parts = files.flatMap((file) => contentOf(join(folder, name, file)));
      // Bun keeps no record, so the packages' names stand in for one.
      const names = () => namesIn(join(folder, name)).filter((entry) => !entry.startsWith("."));
      return [`${name}/`, parts.length === 0 && name === "node_modules" ? names() : parts];
    }),
    ...VIRTUAL_ENVIRONMENTS.filter((name) => here.has(name)).map((name): [string, string[]] => [
      `${name}/`,
      distributionsIn(join(folder, name)),
    ]),
    ...LOCKS.filter((name) => here.has(name)).map((name): [string, string[]] => [name, contentOf(join(folder, name))]),
  ];
}

export function installedFor({ root }: Place, dir: string): Record<string, string> {
  const folders = dir.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
  const inside = [...new Set([".", ...folders])].filter((folder) => !folder.startsWith(".."));
  const stamps = inside.flatMap((folder) =>
    stampsIn(join(root, folder))
      .filter(([, parts]) => parts.length > 0)
      .map(([name, parts]) => [posix.join(folder, name), hash("sha1", parts.join("\n")).slice(0, 12)]),
  );
  return Object.fromEntries(stamps);
}
