import { constants } from "node:os";
import { AgentpackError, oneLine } from "@agentpack/core";
import manifest from "../package.json" with { type: "json" };
import { readWords, refuseRun, runOf, settingsOf } from "./arguments.ts";
import { helpText } from "./flags.ts";
import { jsonPrinter, textPrinter } from "./terminal/printer.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Git would follow these out of the task's worktree, as when a hook starts the pipeline. */
const GIT_LOCATIONS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

function report(error: unknown, json: boolean): void {
  const known = error instanceof AgentpackError;
  const { code, hint } = known ? error : { code: "internal", hint: "Set AGENTPACK_DEBUG=1 to see where it failed." };
  const message = oneLine(error instanceof Error ? error.message : String(error), 4000);
  if (json) console.log(JSON.stringify({ type: "error", error: { code, message, hint } }));
  else console.error(`Error: ${message}\n${oneLine(hint)}`);
  if (process.env.AGENTPACK_DEBUG === "1") console.error(error);
}

async function run(args: string[], signal: AbortSignal): Promise<number> {
  const { values, words } = readWords(args);
  if (values.help || values.version) {
    console.log(values.help ? helpText() : manifest.version);
    return 0;
  }
  const settings = settingsOf(values);
  if (values.acp) {
    refuseRun(values, words);
    await (await import("./acp/serve.ts")).serveAcp(settings, signal);
    return 0;
  }
  const wanted = runOf(values, words);
  const printer = (values.json ? jsonPrinter : textPrinter)(Boolean(values.verbose));
  try {
    const { outcome } = await (await import("./run.ts")).runPipeline({
      ...settings,
      ...wanted,
      signal,
      onEvent: printer.print,
    });
    return outcome === "blocked" ? 1 : 0;
  } finally {
    printer.stop();
  }
}

/** Gives the exit code. A signal ends the run's processes first, and then this one. */
export async function main(args: string[]): Promise<number> {
  for (const name of Object.keys(process.env)) if (GIT_LOCATIONS.test(name)) delete process.env[name];
  // A reader that has gone away is no reason to drop the work.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const stop = new AbortController();
  let received: (typeof SIGNALS)[number] | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      received ??= name;
      stop.abort(new AgentpackError("interrupted", `The run was stopped by ${received}.`, "No agent is left running."));
    });
  }
  let code: number;
  try {
    code = await run(args, stop.signal);
  } catch (error) {
    report(error, args.includes("--json"));
    code = error instanceof AgentpackError && error.code === "usage" ? 2 : 1;
  }
  return received ? 128 + constants.signals[received] : code;
}
