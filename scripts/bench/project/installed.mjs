import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STORE = fileURLToPath(new URL("../../../node_modules/.pnpm", import.meta.url));

function* walk(dir, path) {
  const entries = readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    // Dot files could bring ignore rules with them. Links lead to other packages, which have their own turn.
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const file = { from: join(dir, entry.name), path: `${path}/${entry.name}` };
    if (entry.isDirectory()) yield* walk(file.from, file.path);
    else if (entry.isFile()) yield file;
  }
}

/** Every file of every installed package, in a fixed order: where it is, and a path for a copy of it. */
export function installedFiles() {
  return readdirSync(STORE)
    .filter((name) => name.includes("@"))
    .sort()
    .flatMap((name, index) => [...walk(join(STORE, name, "node_modules"), `packages/${index}`)]);
}
