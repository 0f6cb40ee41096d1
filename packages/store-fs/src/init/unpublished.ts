import { existsSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../disk/temp.ts";
import { NPM_IGNORE } from "../layout.ts";

/** npm, pnpm and yarn do not read git's local ignore files. They do read this one, even against a `files` list. */
export function keepUnpublished(packDir: string): void {
  const file = join(packDir, NPM_IGNORE);
  if (!existsSync(file)) replaceFile(packDir, file, "# Keeps the pack out of published packages.\n*\n", true);
}
