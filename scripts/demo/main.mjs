// The handoff from Claude Code to Codex, on a real bug in a real code base.
// `--keep` leaves the project to look at, and `--no-build` uses the command as it was last built.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openProject } from "./project.mjs";
import { claudeChat, codexChat } from "./story.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Shows the command's output only if it fails. */
function quietly(line, cwd) {
  const { status, stdout, stderr } = spawnSync(line, { cwd, shell: true, encoding: "utf8" });
  if (status !== 0) throw new Error(`\`${line}\` failed in ${cwd}\n${stdout}${stderr}`);
}

function scratchFolder(keep) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-demo-")));
  if (!keep) process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // Left to their defaults, these end the process without the clean-up.
  process.on("SIGINT", () => process.exit(130));
  process.on("SIGTERM", () => process.exit(143));
  process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : 1));
  return scratch;
}

try {
  const { values } = parseArgs({ options: { "no-build": { type: "boolean" }, keep: { type: "boolean" } } });
  if (!existsSync(join(ROOT, "node_modules"))) quietly("npx -y pnpm@10 install --frozen-lockfile", ROOT);
  if (!values["no-build"]) quietly("npx tsup --no-dts --silent", join(ROOT, "packages/cli"));

  const project = openProject(scratchFolder(values.keep), join(ROOT, "packages/cli/dist/bin.js"));
  console.log("Two chats fix a real bug in a copy of picomatch. A script plays the agents and their clients.");
  console.log("The hooks, the edits and the test runs are real. After the install, nobody calls agentpack.");
  claudeChat(project);
  codexChat(project);
  if (values.keep) console.log(`\nThe project is in ${project.root}`);
} catch (error) {
  console.error(`The demo failed: ${error.message}`);
  process.exitCode = 1;
}
