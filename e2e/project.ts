import { join } from "node:path";
import { folder, tempDir } from "#kit";
import type { Client } from "./clients/client.ts";
import { type Chat, type Launch, launch } from "./launch.ts";
import type { Step } from "./model/replies.ts";

export const OBJECTIVE = "Charge each order exactly once";
export const FAILURE = "order 4417 was charged twice";

const FILES = {
  "package.json": JSON.stringify({ name: "shop", private: true, scripts: { test: "node test/charge.js" } }),
  ".npmrc": "update-notifier=false\n",
  "src/charge.js": "exports.charges = 2;\n",
  "test/charge.js": `if (require("../src/charge.js").charges !== 1) { console.error("FAIL ${FAILURE}"); process.exit(3); }\n`,
};

type Folder = ReturnType<typeof folder>;
type ChatOptions = Partial<Pick<Launch, "prompt" | "args" | "cwd" | "killAt" | "env">>;

export interface Project extends Folder {
  home: string;
  chat(client: Client, steps?: Step[], options?: ChatOptions): Promise<Chat>;
}

/** A repository with a space in its path and a failing test, and a user who has no settings yet. */
export function project(): Project {
  const scratch = tempDir();
  const home = join(scratch, "home");
  const repo = folder(join(scratch, "my work", "shop"));
  repo.write(FILES);
  repo.git("init", "-b", "main");
  repo.commit("first");
  return {
    ...repo,
    home,
    chat: (client, steps = [], { prompt = "Carry on.", args = [], cwd = repo.root, ...rest } = {}) =>
      launch(client, { cwd, home, trusted: [...new Set([repo.root, cwd])], prompt, steps, args, ...rest }),
  };
}

/** A project after `install --write` for these clients, with a task that may write only in src. */
export function installedProject(...clients: Client[]): Project {
  const repo = project();
  repo.ok("install", ...clients.map(({ name }) => name), "--write");
  repo.ok("task", "start", "Fix billing", "--objective", OBJECTIVE, "--write-scope", "src");
  return repo;
}
