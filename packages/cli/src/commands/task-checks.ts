import { AgentpackError, type GateResult } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { findingLine } from "../format/findings.ts";
import { orElse } from "../format/layout.ts";
import { STDERR } from "../terminal/descriptors.ts";

export const audit: Command = command({
  description: "List the task's problems, such as stale checks or edits outside its write scope",
  examples: ["task audit --strict"],
  flags: { strict: { description: "Exit 1 if there is any problem", type: "switch" } },
  async run({ strict }, { open }) {
    const json = await (await open()).auditTask();
    const lines = json.findings.map((finding) => findingLine(finding));
    return { json, text: orElse(lines, "No findings."), exitCode: strict && !json.ok ? 1 : 0 };
  },
});

/** The gate may sit in a git hook of a clone that has no pack. */
function passWithoutPack(error: unknown): GateResult {
  if (error instanceof AgentpackError && error.code === "no-pack") return { ok: true, blocked: false, findings: [] };
  throw error;
}

export const gate: Command = command({
  description: "Warn of edits that the task's write scope, role or status forbids; with gateMode block, exit 1",
  examples: ["task gate --file src/pay.ts", "task gate --staged"],
  flags: {
    file: { description: "A file that is about to be edited", placeholder: "path", repeats: true },
    staged: { description: "Check the files staged for a commit", type: "switch" },
  },
  async run({ file, staged }, { open }) {
    const json = await (await open()).gate({ files: file, staged }).catch(passWithoutPack);
    const lines = json.findings.map(
      (finding) => `${json.blocked ? "blocked" : "warning"}: ${findingLine(finding, STDERR)}`,
    );
    return { json, text: "", aside: lines.join("\n"), exitCode: json.blocked ? 1 : 0 };
  },
});
