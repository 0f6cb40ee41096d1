import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { BIN, cleanEnv, folder, tempDir, tempRepo } from "#kit";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PAGES = [
  "README.md",
  "e2e/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page, language) =>
  [...read(page).matchAll(/^```(\w*).*\n([\s\S]*?)^```$/gm)]
    .filter(([, name]) => name === language)
    .map(([, , body]) => body);

/** Runs a script in a shell whose PATH has the built command. */
function shell(script, cwd) {
  const tools = folder(tempDir());
  tools.write({ agentpack: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(tools.path("agentpack"), 0o755);
  const env = cleanEnv({
    PATH: tools.root + delimiter + process.env.PATH,
    HOME: tools.root,
    npm_config_update_notifier: "false",
  });
  return spawnSync("sh", ["-c", `exec 2>&1\n${script}`], { cwd, env, encoding: "utf8", input: "" });
}

/** What a page shows, where `…` stands for any lines, and an id for any id. */
function patternOf(shown) {
  const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const anyIds = literal
    .replace(/task_\w+_([\w-]+)_\w+/g, "task_\\d+_$1_\\w+")
    .replace(/(?<=\[|from |restore )[a-z\d]{12}\b/g, "\\w{12}");
  return new RegExp(`^${anyIds.replaceAll("…\n", "(?:.*\n)*")}$`);
}

const stepsOf = (page) =>
  blocksOf(page, "console").flatMap((block) =>
    [...block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown })),
  );

test("getting started runs as it is written, and prints the README's resume", () => {
  const steps = stepsOf("docs/getting-started.md");
  const { stdout } = shell(steps.map(({ command }) => `${command}\necho "@@exit $?"`).join("\n"), tempDir());
  const ends = [...stdout.matchAll(/([\s\S]*?)@@exit (\d+)\n/g)];
  expect(ends).toHaveLength(steps.length);
  for (const [at, { command, shown }] of steps.entries()) {
    const [, output, code] = ends[at];
    expect(Number(code), `${command}\n${output}`).toBe(shown.includes("failed (exit 1)") ? 1 : 0);
    if (shown) expect(output, command).toMatch(patternOf(shown));
  }
  const [{ command, shown }] = stepsOf("README.md");
  expect(ends[steps.findIndex((step) => step.command === command)][1]).toMatch(patternOf(shown));
});

test("the README's first commands succeed in a project", () => {
  const repo = tempRepo({ "package.json": '{"scripts":{"test":"node -e 0"}}', "CLAUDE.md": "# Rules\n" });
  const script = blocksOf("README.md", "sh").find((block) => block.startsWith("agentpack "));
  const hook = (fields) => `echo '${JSON.stringify({ cwd: repo.root, ...fields })}' | agentpack hook claude`;
  const ask = (session_id, prompt) => hook({ session_id, hook_event_name: "UserPromptSubmit", prompt });
  const lines = ["set -e", script, ask("one", "Keep the public API"), ask("two", "continue")];
  const { status, stdout } = shell(lines.join("\n"), repo.root);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/for claude.*User .*Keep the public API/s)]);
});

// An example may name a file or a remote that is not there, `ui` never ends, and `continue` would start a client.
test("every other command line in the manual is one that the command understands", () => {
  const repo = tempRepo();
  repo.ok("init");
  repo.git("init", "--bare", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  const lines = PAGES.flatMap((page) =>
    blocksOf(page, "sh").flatMap((block) => block.replaceAll("\\\n", "").split("\n")),
  )
    .filter((line) => /^agentpack (?!ui\b|run\b|continue \w)/.test(line))
    .map((line) => line.replace(/ +#.*| \[.*?\]/g, "").replace(/<[\w-]+>/g, "x"));
  expect(lines.length).toBeGreaterThan(30);
  for (const line of new Set(lines)) {
    const { status, stdout } = shell(line, repo.root);
    expect([status < 2, stdout.includes("AGENTPACK_DEBUG")], `${line}\n${stdout}`).toEqual([true, false]);
  }
});

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#:\s]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
