// Plays a transcript through the hooks in a scratch repository, at the times that it gives.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { agentClients } from "../../../packages/clients/dist/index.js";
import { createPack } from "../../../packages/core/dist/index.js";
import { gitWorkspace } from "../../../packages/git/dist/index.js";
import { fsStore, locate } from "../../../packages/store-fs/dist/index.js";

const BIN = new URL("../../../packages/cli/dist/bin.js", import.meta.url).pathname;

/** Hooks do not report these. Agentpack has to find them in the transcript. */
const onlyInTranscript = ({ type, while: during, how, output }) =>
  type === "said" || type.startsWith("before-") || during || how === "interrupted" || (type === "tool" && !output);

async function happeningsIn(clients, client, file) {
  const all = [];
  for (let cursor, more = true; more; ) {
    const page = await clients.readTranscript({ client, file, cursor });
    if (!page) throw new Error(`${file} is no transcript of ${client}.`);
    all.push(...page.happenings);
    ({ cursor, more } = page);
  }
  return all;
}

/** Gives the pack, a quarter of an hour after the chat was cut off. */
export async function replay(transcript, client, dir) {
  const root = join(dir, "repo");
  mkdirSync(root);
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: dir }, stdio: "pipe" };
  const git = (...args) => execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@a.test", ...args], options);
  const commit = () => git("add", "-A") && git("commit", "-q", "--allow-empty", "-m", "Work");
  git("init", "-q", "-b", "main");
  execFileSync(process.execPath, [BIN, "init"], options);
  commit();

  const recorded = readFileSync(transcript, "utf8");
  const text = recorded.replaceAll(/"cwd":"([^"]+)"/.exec(recorded)[1], root);
  const [whole, file] = [join(dir, "whole.jsonl"), join(dir, "transcript.jsonl")];
  writeFileSync(whole, text);
  const [place, clients] = [await locate(root), agentClients(root)];
  let time = 0;
  const open = (cwd) =>
    createPack({
      store: fsStore(place),
      workspace: { ...gitWorkspace(place), dir: cwd },
      clients,
      now: () => new Date(time),
    });
  const tell = (happening, cwd = ".") =>
    open(cwd).with({ client, chat: "cut" }).observe({ happening, transcript: file });

  let said;
  for (const { happening, at, dir: cwd } of await happeningsIn(clients, client, whole)) {
    // Published transcripts may have their ids blanked.
    if (happening.call) happening.call += time;
    const first = time === 0;
    time = Math.max(time + 1, Date.parse(at) || 0);
    if (first) await tell({ type: "start", source: "startup" });
    if (happening.type === "said") said = happening.text;
    if (onlyInTranscript(happening) || (happening.type === "after-command" && cwd === undefined)) continue;
    if (happening.type === "after-command") {
      await tell({ type: "before-command", call: happening.call, command: happening.command }, cwd);
      if (/\bgit\b.* commit\b/.test(happening.command) && !happening.exitCode) commit();
    }
    for (const path of happening.type === "after-edit" ? happening.paths : []) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      appendFileSync(join(root, path), `${happening.added ?? time}\n`);
    }
    await tell(happening.type === "stop" ? { ...happening, message: happening.message ?? said } : happening, cwd);
    if (happening.type === "stop" || happening.type === "request") said = undefined;
  }
  writeFileSync(file, text);
  time += 15 * 60_000;
  return open(".");
}
