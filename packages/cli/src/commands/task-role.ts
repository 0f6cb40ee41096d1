import { inputs, oneLine, ROLES } from "@agentpack/core";
import { rolePrompt } from "@agentpack/core/internal";
import { type Command, command } from "../args/command.ts";

export const role: Command = command({
  description: "Show or set a role's progress on the task, or print a prompt for that role",
  examples: ['task role scout --status done --summary "The retry is in pay.ts"', "task role reviewer --prompt"],
  args: { name: { description: "The role", values: ROLES } },
  flags: {
    status: { description: "The role's progress", values: inputs.setRole.entries.status.wrapped.options },
    summary: { description: "What the role found or did", type: "text" },
    prompt: { description: "Print a short prompt for an agent in this role", type: "switch" },
  },
  async run({ name: role, status, summary, prompt }, { open, key }) {
    const text = rolePrompt(role);
    if (prompt && status === undefined && summary === undefined) return { json: { role, prompt: text }, text };
    const json = await (await open()).setRole({ role, status, summary, key });
    if (prompt) return { json: { ...json, role, prompt: text }, text };
    const lane = json.passport.roles[role];
    return { json, text: oneLine(`${role} ${lane?.status ?? "pending"}${lane?.summary ? `: ${lane.summary}` : ""}`) };
  },
});
