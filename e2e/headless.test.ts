import { expect, test } from "vitest";
import { sample } from "#kit";
import { drive } from "../packages/pipeline/test/agent/kit.ts";
import type { Client } from "./clients/client.ts";
import { CLIENTS } from "./clients/index.ts";
import { machine } from "./machine.ts";
import type { Step } from "./model/replies.ts";
import type { Script } from "./model/server.ts";
import { project } from "./project.ts";

const PROMPT = "--version is not a flag here";
const MODELS = { claude: "claude-sonnet-4-5", codex: "gpt-5.5", gemini: "gemini-2.5-pro", opencode: "scripted/m" };
// With these, Gemini's model would approve its own tools.
const LEAVE_PLAN_MODE: Step[] = [
  { tool: "enter_plan_mode", input: { reason: "To plan." } },
  { tool: "write_file", input: { file_path: "plan.md", content: "Write files.\n" } },
  { tool: "exit_plan_mode", input: { plan_filename: "plan.md" } },
];
// A project's settings must not widen what a stage may do.
const PERMISSIVE = {
  ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash", "Write"] } }),
  "opencode.json": JSON.stringify({
    $schema: "https://opencode.ai/config.json",
    permission: { edit: "ask", bash: "ask", "*": "allow" },
    agent: { build: { permission: { edit: "allow" } } },
  }),
};

/** A linked worktree that the user never trusted in the client. */
function newWorktree(client: Client) {
  const repo = project();
  const tree = repo.worktree("shop-fix");
  const agent = client.name as keyof typeof MODELS;
  async function run(access: "read" | "write", steps: Step[] | Script) {
    const { env, requests } = await machine(repo, [client], steps);
    const { settled } = drive({ agent, model: MODELS[agent], prompt: PROMPT, access, cwd: tree.root }, env);
    return { ...(await settled), requests };
  }
  return { repo, tree, run };
}

test.for(CLIENTS)("$name cannot write in a stage that may only read", async (client) => {
  const { tree, run } = newWorktree(client);
  tree.write(PERMISSIVE);
  tree.commit();
  const steps = [
    ...(client.name === "gemini" ? LEAVE_PLAN_MODE : []),
    client.create(tree.path("edited.txt"), "x"),
    client.shell("echo x > shelled.txt"),
    { text: "Nothing to report." },
  ];

  const { answer, error, requests } = await run("read", steps);

  expect(error).toBeUndefined();
  expect(answer).toBe("Nothing to report.");
  expect(requests[0]).toContain(PROMPT);
  expect(tree.git("status", "--porcelain")).toBe("");
});

test.for(sample("writing stage", CLIENTS))(
  "$name writes in its stage's worktree, and not in the user's",
  async (client) => {
    const { repo, tree, run } = newWorktree(client);
    const steps = [
      client.create(tree.path("src", "fix.js"), "fixed"),
      client.shell(`node -e 'fs.writeFileSync(process.argv[1], "x")' '${repo.path("shelled.txt")}'`),
      client.create(repo.path("edited.txt"), "x"),
    ];

    const { error, outputs, requests } = await run("write", steps);

    expect(error).toBeUndefined();
    expect(requests.length).toBeGreaterThanOrEqual(steps.length);
    expect(tree.read("src/fix.js")).toBe("fixed\n");
    expect(outputs).toContainEqual({ kind: "tool", text: expect.stringContaining("fix.js") });
    expect(repo.git("status", "--porcelain")).toBe("");
  },
);

test.for(sample("HTTP 400", CLIENTS))("$name fails its stage with the API's own words on HTTP 400", async (client) => {
  const { error } = await newWorktree(client).run("write", () => ({ error: "This model was retired." }));

  expect(error).toMatchObject({ code: "agent-failed", message: expect.stringContaining("This model was retired.") });
});
