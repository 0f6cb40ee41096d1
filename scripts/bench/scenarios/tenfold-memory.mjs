import { rmSync } from "node:fs";
import { join } from "node:path";
import { line } from "../report.mjs";

export { tenTimes as fixture } from "../project/ten-times.mjs";

const TARGET_MB = 200;
const COMMANDS = {
  write: ["record", "decision", "Convert the smallest packages first"],
  resume: ["resume"],
  "resume --query": ["resume", "--query", "typecheck module"],
  status: ["status"],
  search: ["search", "typecheck", "module"],
  "context build": ["context", "build", "typecheck module"],
  replay: ["replay"],
  "export --to html": ["export", "--to", "html"],
  "bundle export": ["bundle", "export"],
  // Last, so that it has the exported bundle to go through as well.
  "secrets scan": ["secrets", "scan"],
};

/** Each command twice: once with `cache/` deleted, so that it builds what it needs, and once more. */
export async function table({ root, limitedAgentpack }) {
  const lines = [line("peak memory", "MB", "ms", "no cache: MB", "ms", "target MB")];
  for (const [name, args] of Object.entries(COMMANDS)) {
    rmSync(join(root, ".agentpack", "cache"), { recursive: true, force: true });
    const cold = await limitedAgentpack(...args);
    // A scan builds no cache, but has to go through what it finds there.
    if (args[0] === "secrets") await limitedAgentpack(...COMMANDS.search);
    const warm = await limitedAgentpack(...args);
    const cells = [warm.megabytes, warm.ms, cold.megabytes, cold.ms, TARGET_MB].map((figure) => figure.toFixed(0));
    lines.push(line(name, ...cells) + (Math.max(warm.megabytes, cold.megabytes) >= TARGET_MB ? "  MISSED" : ""));
  }
  return ["", ...lines];
}
