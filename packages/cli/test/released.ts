import { createHash } from "node:crypto";
import { chmodSync, readFileSync } from "node:fs";
import { BIN, tempRepo } from "#kit";

const FIXTURE = new URL("fixtures/format-1-install.json", import.meta.url);

/**
 * A project as the first release of format 1 left it, after `install claude codex opencode git`, `clients remove` and
 * some work. Its command has since been upgraded in place.
 */
export function releasedInstall() {
  const repo = tempRepo({ "pay.js": "charge once\n", ".gitignore": ".env\n" });
  repo.remove(".git/hooks");
  const here = (text) =>
    text.replaceAll("/tmp/shop", repo.root).replace("<node>", process.execPath).replace("<script>", BIN);
  const files = JSON.parse(readFileSync(FIXTURE, "utf8"));
  for (const [path, { text, base64, executable }] of Object.entries(files)) {
    // A passport that is changed reads as edited by hand.
    repo.write({ [path]: base64 ? Buffer.from(base64, "base64") : path.endsWith("passport.json") ? text : here(text) });
    if (executable) chmodSync(repo.path(path), 0o700);
  }
  // The record has the hash of each file as it was written, which has changed with the project's path.
  const hashOf = (text) => createHash("sha256").update(text).digest("hex");
  let record = repo.read(".agentpack/install.json");
  for (const { text = "" } of Object.values(files)) record = record.replaceAll(hashOf(text), hashOf(here(text)));
  repo.write({ ".agentpack/install.json": record });
  return repo;
}
