import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Evidence, inputs, oneLine } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import type { Context } from "../context.ts";
import { checkLine } from "../format/evidence.ts";
import { STDERR } from "../terminal/descriptors.ts";

export const run: Command = command({
  description: "Run a check and record its result, which goes stale when the files change",
  examples: ["run -- npm test", 'run --family test "cd api && pytest -q"'],
  args: { command: { description: "A program with its arguments, or one quoted line for the shell", type: "command" } },
  flags: {
    family: {
      description: "The kind of check, if Agentpack cannot tell from the command",
      values: inputs.run.entries.family.wrapped.options,
    },
  },
  ownsTerminal: true,
  async run({ command: words, family }, context) {
    const input = { command: shellLine(words, context) ?? words, family, key: context.key };
    await context.ensurePack();
    const json = await (await context.open()).run(input, { attach: context.json ? "stderr" : "stdout" });
    const { checks, startError, exitCode, findings } = json;
    const line = (check: Evidence) =>
      `${check.family === "other" ? "" : `${check.family}: `}${checkLine(check, STDERR)}`;
    const said = checks.map(
      (check) => `agentpack: ${startError ? oneLine(startError) : line(check)} [${oneLine(check.id)}]`,
    );
    said.push(...findings.map(({ message, hint }) => `agentpack: ${message} ${hint}`));
    return { json, text: "", aside: said.join("\n"), exitCode };
  },
});

/** One word is a shell line. After `--` it is a program, unless it has spaces and no file has that name. */
function shellLine([first = "", ...rest]: string[], { literal, cwd }: Context): string | undefined {
  if (rest.length > 0) return undefined;
  return !literal || (/\s/.test(first) && !existsSync(resolve(cwd, first))) ? first : undefined;
}
