import { tempRepo } from "#kit";

/** A local install as earlier releases made it: its record in the pack, and its instruction files hidden from git. */
export function earlierInstall() {
  const repo = tempRepo();
  repo.write({ "AGENTS.md": "", "CLAUDE.local.md": "" });
  repo.ok("install", "claude", "codex", "--write");
  const record = JSON.parse(repo.read(".git/agentpack/install.json"));
  const hide = (text) => text.replace("/.mcp.json", "$&\n/AGENTS.md\n/CLAUDE.local.md");
  for (const file of record.files) {
    if (/^(AGENTS|CLAUDE)/.test(file.path)) Object.assign(file, { made: true, original: null });
    if (file.path === "info/exclude") file.additions[0].part.text = hide(file.additions[0].part.text);
  }
  repo.remove(".git/agentpack");
  repo.remove(".agentpack/.npmignore");
  repo.write({
    ".agentpack/install.json": JSON.stringify(record),
    ".agentpack/clients/saved/then/.mcp.json": "{}",
    ".git/info/exclude": hide(repo.read(".git/info/exclude")),
    "AGENTS.md": `${repo.read("AGENTS.md")}My own rules\n`,
  });
  return repo;
}
