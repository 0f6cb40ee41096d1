import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { blocksOf, PAGES, ROOT, read, shell } from "./manual-kit.ts";

test("after the README's install, a second chat hears what the first was asked", () => {
  const repo = tempRepo({ "package.json": '{"scripts":{"test":"node -e 0"}}', "CLAUDE.md": "# Rules\n" });
  // The install of the command has tests of its own. The client's folder is how `install` finds it.
  const [install] = /^agentpack .*/m.exec(blocksOf("README.md", "sh").join(""));
  const script = `mkdir ~/.claude\n${install}`;
  const hook = (fields) => `echo '${JSON.stringify({ cwd: repo.root, ...fields })}' | agentpack hook claude --global`;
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
    .map((line) => line.replace(/ +#.*| \[.*?\]/g, "").replace(/<[\w-]+>/g, "unknown"));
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
