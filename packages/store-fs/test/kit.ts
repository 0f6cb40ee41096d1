import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { cleanEnv, folder, tempDir } from "#kit";
import { fsStore, initPack, locate } from "../src/index.ts";
import { changeFor } from "./changes.ts";

export const ids = (page) => page.events.map(({ id }) => id);

/** A folder with a pack, and a store on it. */
export async function packIn(project = folder(tempDir()), options = {}) {
  const place = await locate(project.root);
  await initPack(place, { gitignore: "local" });
  const store = fsStore(place, options);
  const commit = (change) => store.transact((transaction) => transaction.commit(change));
  const add = (id, kind = "line") => commit(changeFor(kind, id));
  return { ...project, place, store, commit, add, ledger: join(place.packDir, "events.jsonl") };
}

/** Every entry under a folder, with each file's bytes. */
export function contents(dir) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(dir, path), entry.isFile() ? readFileSync(path, "latin1") : null];
  });
  return Object.fromEntries(entries);
}

/** Bundles `writer.ts` for this test file, and returns a way to start it, optionally from a shell line that gets "$@". */
export function useWriter() {
  const outDir = mkdtempSync(join(tmpdir(), "agentpack-writer-"));
  const here = (path) => fileURLToPath(new URL(path, import.meta.url));
  beforeAll(() =>
    build({
      entry: { writer: here("writer.ts") },
      tsconfig: here("../tsconfig.json"),
      outDir,
      outExtension: () => ({ js: ".mjs" }),
      format: "esm",
      target: "node20",
      noExternal: [/^(?!jsonc-parser)/],
      external: ["jsonc-parser"],
      config: false,
      silent: true,
    }),
  );
  afterAll(() => rmSync(outDir, { recursive: true }));

  return (project, request, shell = 'exec "$@"') => {
    const command = [process.execPath, join(outDir, "writer.mjs"), JSON.stringify(request)];
    const options = { cwd: project.root, env: cleanEnv(), stdio: ["pipe", "pipe", "inherit"] };
    const child = spawn("sh", ["-c", shell, "sh", ...command], options);
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const done = once(child, "close").then(() => output.split("\n").slice(0, -1));
    return { child, done, spoke: once(child.stdout, "data") };
  };
}
