import type { Role } from "../../model/passport.ts";

const DUTIES: Record<Role, string> = {
  scout:
    "Read the code that bears on the objective, and edit no file. Record what you learn about each file as a source conclusion. Leave risks and open questions as notes to the builder.",
  builder:
    "Make the change, only inside the write scope and within the constraints. Do not retry a dead end. Record decisions and failed approaches as they happen, and run checks with `agentpack run -- <command>`. Tell the reviewer in a note what deserves a close look.",
  reviewer:
    "Check the diff, the tests and the risks against the objective and constraints, and edit no file. Trust only fresh checks: rerun any other with `agentpack run -- <command>`. Send each fault to the builder as a note, then give your verdict with `agentpack task verify`.",
  archivist:
    "Leave the task ready for whoever comes next, and edit no file. Retract wrong records, renew stale source conclusions, clear what `agentpack task audit` finds, and take a checkpoint with the next actions.",
};

/** A short prompt for an agent that takes a role. */
export function rolePrompt(role: Role): string {
  return [
    `You are this task's ${role}. Begin with \`agentpack resume --role ${role}\`, and name your role in every call (\`--role ${role}\`, or \`role\` in a tool).`,
    DUTIES[role],
    `When you are done: \`agentpack task role ${role} --status done --summary <text>\`.`,
  ].join("\n");
}
