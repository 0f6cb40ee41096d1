import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import * as v from "valibot";
import type { Environment } from "../hooks/dialect.ts";
import { read } from "../transcripts/content.ts";
import type { PastChats } from "../transcripts/index.ts";
import { worktreeOf } from "../transcripts/past.ts";

// OpenCode keeps its chats in a database whose layout is its own, so its command is asked for them.

const sessionsSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.object({ id: v.pipe(v.string(), v.regex(/^\w+$/)), directory: v.string() })),
);

/** Runs `use` on a file with what the command printed. OpenCode cuts long output short in a pipe. */
async function printed<T>(
  args: string[],
  cwd: string,
  env: Environment,
  use: (file: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "agentpack-"));
  const out = openSync(join(folder, "out.json"), "w");
  try {
    const options = { cwd, env, timeout: 120_000, shell: process.platform === "win32" };
    const { status, error } = spawnSync("opencode", args, { ...options, stdio: ["ignore", out, "ignore"] });
    if (status === 0) return await use(join(folder, "out.json"));
    const message = `\`opencode ${args.join(" ")}\` failed (${error?.message ?? `exit ${status}`})`;
    throw new AgentpackError("io", message, "Check that `opencode` runs here.");
  } finally {
    closeSync(out);
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function findSessions(roots: string[], env: Environment, home: string, found: PastChats): Promise<void> {
  const [file, cwd = "."] = [join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode"), roots[0]];
  if (!existsSync(file)) return;
  try {
    const args = ["session", "list", "--format", "json", "--max-count", "100000"];
    const text = await printed(args, cwd, env, async (list) => readFileSync(list, "utf8"));
    const sessions = read(sessionsSchema, text.trim() || "[]");
    if (!sessions) found.unread.push({ file, problem: "OpenCode lists its chats in no known format" });
    for (const { id, directory } of sessions?.reverse() ?? []) {
      const root = worktreeOf(roots, directory);
      if (!root) continue;
      found.chats.push({
        client: "opencode",
        chat: id,
        root,
        withFile: (use) => printed(["export", id], cwd, env, use),
      });
    }
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    found.unread.push({ file, problem: error.message });
  }
}
