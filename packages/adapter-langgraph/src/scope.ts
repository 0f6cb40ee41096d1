import { join } from "node:path";
import { AgentpackError, type CheckpointDiff, type GateResult, type Pack, type Role } from "@agentpack/core";
import { inTurn } from "./in-turn.ts";

const changedPaths = ({ files, notCompared }: CheckpointDiff): string[] => [
  ...files.flatMap(({ path, from, ignored }) => (ignored ? [] : from ? [from, path] : [path])),
  ...notCompared,
];

/** A checkpoint of the files as a node finds them. The previous node's usually serves, and nothing is written. */
export function baseline(pack: Pack, task: string, node: string): Promise<string> {
  return inTurn(task, async () => {
    const since = await pack.diff().catch((error: unknown) => {
      if (error instanceof AgentpackError && ["no-checkpoint", "no-snapshot"].includes(error.code)) return null;
      throw error;
    });
    if (since && changedPaths(since).length === 0) return since.from;
    return (await pack.checkpoint({ summary: `Before ${node}` })).checkpoint.id;
  });
}

interface Company {
  task: string;
  edits: boolean;
  /** A node that may edit ran at the same time, so a change cannot be laid at this one's door. */
  besideEditor: boolean;
}

const running = new Set<Company>();

/** Notes who works on a task at the same time, until `leave` is called. */
export function joinCompany(task: string, role: Role | undefined): { besideEditor(): boolean; leave(): void } {
  const self: Company = { task, edits: role === undefined || role === "builder", besideEditor: false };
  for (const other of running) {
    if (other.task !== task) continue;
    other.besideEditor ||= self.edits;
    self.besideEditor ||= other.edits;
  }
  running.add(self);
  return { besideEditor: () => self.besideEditor, leave: () => void running.delete(self) };
}

/** Puts the files that changed since the baseline to the pack's gate. */
export async function judgeEdits(
  pack: Pack,
  from: string,
  besideEditor: () => boolean,
): Promise<Omit<GateResult, "ok">> {
  const paths = changedPaths(await pack.diff({ from }));
  if (paths.length === 0) return { blocked: false, findings: [] };
  // The gate takes paths as typed, and the pack may have been opened in a subfolder.
  const { root } = await pack.status();
  const files = paths.map((path) => join(root, path));
  const gate = await (besideEditor() ? pack.with({ role: undefined }) : pack).gate({ files });
  // The status says nothing about these edits: the node, or a branch beside it, may have moved the task since.
  const findings = gate.findings.filter(({ code }) => code !== "task-not-active");
  return { blocked: gate.blocked && findings.length > 0, findings };
}
