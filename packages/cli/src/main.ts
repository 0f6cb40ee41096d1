import { plainText } from "@agentpack/core";
import { bind } from "./args/bind.ts";
import { type Group, isGroup, type Result } from "./args/command.ts";
import { commandLine, seeHelp, usage } from "./args/mistakes.ts";
import { type Route, route } from "./args/route.ts";
import { isOn, sortWords, type Words } from "./args/words.ts";
import { createContext } from "./context.ts";
import { withProgress } from "./terminal/progress.ts";
import { reportError, reportResult } from "./terminal/report.ts";
import { VERSION } from "./version.ts";

/** Runs one command line and returns its exit code. */
export async function main(root: Group, argv: string[]): Promise<number> {
  // Known before the command is, because an unknown command is reported as JSON too.
  let json = isOn(sortWords(argv, undefined, []), "json");
  let isHook = false;
  const fail = async (error: unknown) => (isHook ? failQuietly(error, argv) : reportError(error, json));
  process.on("uncaughtException", (error) => {
    if (isHook) fail(error).then(process.exit);
    else process.exit(reportError(error, json));
  });
  try {
    const found = await route(root, argv);
    // An unknown flag before the command's name hides the command.
    isHook = found.path.length > 0 ? found.path[0] === "hook" : argv.includes("hook");
    const words = sortWords(found.words, found.command, found.path);
    json = isOn(words, "json");
    const result = await execute(found, words);
    return result ? reportResult(result, json) : 0;
  } catch (error) {
    return fail(error);
  }
}

/** A hook that fails must not stop the agent: clients take exit code 2 as a denial, and some take any other too. */
async function failQuietly(error: unknown, argv: string[]): Promise<number> {
  const words = argv.slice(argv.indexOf("hook") + 1);
  await import("./commands/hook.ts").then(({ hookFailed }) => hookFailed(error, words)).catch(() => {});
  return 0;
}

async function execute(found: Route, words: Words): Promise<Result | null> {
  const { path, entry, command } = found;
  if (isOn(words, "help") || (path.length === 0 && found.words.length === 0)) {
    const { help } = await import("./args/help.ts");
    const text = await help(found);
    return { json: { help: plainText(text) }, text };
  }
  if (words.mistake) throw words.mistake;
  if (isOn(words, "version")) return { json: { version: VERSION }, text: VERSION };
  if (!command) {
    const names = isGroup(entry) ? Object.keys(entry.commands) : [];
    throw usage(`\`${commandLine(path)}\` needs a command.`, `Use one of: ${names.join(", ")}. ${seeHelp(path)}`);
  }
  const { input, globals } = bind(command, words);
  const run = () => command.run(input, createContext(globals, words.literalFrom === 0));
  return command.ownsTerminal ? run() : withProgress(commandLine(path), run);
}
