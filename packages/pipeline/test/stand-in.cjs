// Stands in for an agent's program, and so for its model. It plays the turns in script.json, by stage.
const { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } = require("node:fs");
const { execSync } = require("node:child_process");
const { dirname, join } = require("node:path");

const [dir, agent, ...args] = process.argv.slice(2);
const prompt = readFileSync(0, "utf8");
const stage = /^# Stage: (\S+)/.exec(prompt)[1];
const log = join(dir, "calls.jsonl");
const earlier = existsSync(log) ? readFileSync(log, "utf8").split(`{"stage":"${stage}"`).length - 1 : 0;
appendFileSync(log, `${JSON.stringify({ stage, agent, args, prompt, cwd: process.cwd(), pid: process.pid })}\n`);

const turns = [JSON.parse(readFileSync(join(dir, "script.json"), "utf8"))[stage]].flat();
const turn =
  turns.find(({ when }) => when && prompt.includes(when)) ??
  turns.filter(({ when }) => !when)[earlier] ??
  turns.findLast(({ when }) => !when);

for (const [path, content] of Object.entries(turn.write ?? {})) {
  mkdirSync(dirname(path), { recursive: true });
  if (content === null) rmSync(path);
  else writeFileSync(path, content);
}
if (turn.sh) execSync(turn.sh);
const text = turn.json ? `${turn.say ?? ""}\n\`\`\`json\n${JSON.stringify(turn.json)}\n\`\`\`` : (turn.say ?? "Done.");
const emit = (event) => console.log(JSON.stringify(event));
if (turn.hang) {
  writeFileSync(join(dir, "hanging"), String(process.pid));
  setInterval(() => {}, 1000);
} else if (agent === "codex") {
  emit({ type: "item.completed", item: { type: "agent_message", text } });
  emit({ type: "turn.completed", usage: {} });
} else {
  emit({ type: "assistant", message: { content: [{ type: "text", text }] } });
  emit({ type: "result", subtype: "success", is_error: Boolean(turn.apiError), result: turn.apiError ?? text });
}
