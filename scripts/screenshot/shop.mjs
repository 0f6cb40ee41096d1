import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../packages/cli/dist/bin.js", import.meta.url));

export const charge = (...body) => `import { gateway } from "./gateway.js";

export async function charge(order) {
${body.map((line) => `  ${line}`).join("\n")}
}
`;

const FILES = {
  "package.json": JSON.stringify({
    type: "module",
    scripts: { test: "node --test", lint: "node --check src/charge.js" },
  }),
  "src/charge.js": charge("return gateway.post({ amount: order.total });"),
  "src/gateway.js": `export const gateway = {
  charges: new Map(),
  post: async ({ amount, key = Math.random() }) => gateway.charges.set(key, amount),
};
`,
  "src/receipt.js": "export const receipt = (order) => 'Paid: ' + order.total;\n",
};

export const TEST = `import assert from "node:assert";
import test from "node:test";
import { charge } from "../src/charge.js";
import { gateway } from "../src/gateway.js";

test("a retried order is charged once", async () => {
  for (const _ of [1, 2]) await charge({ id: 4417, total: 30 });
  assert.equal(gateway.charges.size, 1);
});
`;

const PLAN = `# Plan: Send an idempotency key with each charge
## Steps
1. [x] Reproduce it with a retried order
2. [x] Derive the key from the order's id
3. Give partial refunds keys of their own
4. Review the gateway's error paths
`;

/** A small project with an empty pack, and ways to work in it. */
export function emptyShop(scratch) {
  const root = join(scratch, "shop");
  const env = { PATH: process.env.PATH, HOME: scratch };
  const run = (program, args, options) => spawnSync(program, args, { cwd: root, env, encoding: "utf8", ...options });
  const agentpack = (args, options) => {
    const result = JSON.parse(run(process.execPath, [BIN, "--json", ...args], options).stdout);
    if (result.error) throw new Error(`agentpack ${args.join(" ")}: ${result.error.message}`);
    return result;
  };
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const hook = (client, payload) => run(process.execPath, [BIN, "hook", client], { input: JSON.stringify(payload) });

  for (const [path, text] of Object.entries(FILES)) write(path, text);
  const commit = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "-m", "Start"];
  for (const args of [["init", "-b", "main"], ["add", "."], commit]) run("git", args);
  agentpack(["init", "--gitignore", "local"]);
  return { root, env, agentpack, hook, write };
}

/** The same, after real commands have left several tasks. Gives its folder and the main task's id. */
export function shop(scratch) {
  const { root, env, agentpack, write } = emptyShop(scratch);
  const check = (script, options) => agentpack(["run", "--", "npm", ...script.split(" ")], options);
  agentpack(["task", "start", "Move to the new tax tables", "--next", "Load the 2027 rates"]);
  agentpack(["task", "block", "--reason", "The 2027 rates are not published yet"]);

  const { id } = agentpack([
    ...["task", "start", "Fix the double charge", "--risk", "high", "--write-scope", "src", "--write-scope", "test"],
    ...["--objective", "Charge each order exactly once, even when the request is retried"],
    ...["--constraint", "Keep the public API of charge()", "--constraint", "No new dependency"],
  ]).passport;
  agentpack(["source", "add", "src/gateway.js", "--summary", "Two posts with one key are one charge"]);
  agentpack(["source", "add", "src/charge.js", "--summary", "Sends no key, so each retry is a new charge"]);
  agentpack([
    "task",
    "role",
    "scout",
    "--status",
    "done",
    "--summary",
    "The gateway deduplicates by key; we send none",
  ]);
  agentpack(["checkpoint", "-m", "Cause found"]);
  write("test/charge.test.js", TEST);
  check("test");
  agentpack(["checkpoint", "-m", "Reproduced"]);
  write("src/charge.js", charge("return gateway.post({ amount: order.total, key: performance.now() });"));
  check("test");
  agentpack([
    "record",
    "dead-end",
    "Key each charge by the time",
    "--reason",
    "A retry comes later, so it gets a new key",
  ]);
  write("src/charge.js", charge("return gateway.post({ amount: order.total, key: order.id });"));
  check("test");
  agentpack(["claim", "test", "--passed"]);
  agentpack([
    "record",
    "decision",
    "Key each charge by the order's id, which a retry keeps",
    "--file",
    "src/charge.js",
  ]);
  agentpack(["checkpoint", "-m", "Retries charge once"]);
  agentpack(["plan", "set", "--file", "-"], { input: PLAN });
  agentpack(["plan", "step", "3", "--status", "in-progress", "--assign", "builder"]);
  agentpack(["task", "role", "builder", "--status", "active", "--summary", "Adding keys for partial refunds"]);
  write(
    "src/charge.js",
    charge(
      'const key = [order.id, order.refund ?? 0].join("-");',
      "return gateway.post({ amount: order.total, key });",
    ),
  );
  check("run lint");
  agentpack([
    "checkpoint",
    "-m",
    "Refunds get their own key",
    "--next",
    "Rerun the tests, then hand over to the reviewer",
  ]);

  const beside = ["task", "start", "Show the currency on receipts", "--worktree", "--write-scope", "src/receipt.js"];
  check("run lint", { cwd: agentpack([...beside, "--next", "Format the total"]).passport.worktree });
  return { root, id, env };
}
