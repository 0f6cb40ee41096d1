import { appendFileSync } from "node:fs";
import { gitWorkspace } from "@agentpack/git";
import { locate } from "@agentpack/store-fs";
import { openPack, tempRepo } from "#kit";

export const shadow = (repo, ...args) => repo.git("--git-dir=.agentpack/shadow.git", ...args);
export const fsck = (repo, ...args) => shadow(repo, "fsck", "--full", ...args);
export const ledgerOf = (repo) => repo.path(".agentpack/events.jsonl");
export const objectFile = (repo, oid) => repo.path(".agentpack/shadow.git/objects", oid.slice(0, 2), oid.slice(2));
export const held = (repo) =>
  shadow(repo, "for-each-ref", "--format=%(objectname)", "refs/snapshots").split("\n").filter(Boolean);

/** A repository with a pack. `save` records a checkpoint of any kind or age, and sets off no collection. */
export async function project(settings = {}) {
  const repo = tempRepo();
  const pack = await openPack(repo);
  const workspace = gitWorkspace(await locate(repo.root));
  const configure = (checkpoint) =>
    repo.write({
      ".agentpack/config.json": JSON.stringify({ ...JSON.parse(repo.read(".agentpack/config.json")), checkpoint }),
    });
  configure(settings);
  let seq = 100;
  function append(fields) {
    const event = { id: `event${++seq}`, seq, ts: new Date().toISOString(), worktree: ".", ...fields };
    appendFileSync(ledgerOf(repo), `${JSON.stringify(event)}\n`);
    return event;
  }
  async function save(kind, content, fields = {}) {
    repo.write({ f: content });
    const { id: snapshot, fingerprint } = await workspace.snapshots.take({ maxFileBytes: 1 << 20 });
    const event = append({ type: "checkpoint", kind, summary: kind, snapshot, fingerprint, ...fields });
    await workspace.storage.recorded(snapshot);
    return event;
  }
  return { repo, pack, workspace, configure, append, save };
}
