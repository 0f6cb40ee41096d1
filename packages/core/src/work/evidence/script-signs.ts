import { type Check, readCommand, type Signs } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { isMuted } from "./muted.ts";
import { packageScripts } from "./package-scripts.ts";

const MAX_DEPTH = 4;

/** A check's signs, with those of the script behind it. `staged`: more runs after the summary, and may fail unseen. */
export type ScriptSigns = Signs & { staged?: boolean };

/** npm ends a failing script without a word, so only the script's text tells whether a summary is its last word. */
export async function scriptSigns(ctx: Context, call: Check, depth = 0): Promise<ScriptSigns> {
  const { dir, family } = call;
  const muted = call.signs.marks && (await isMuted(ctx, call));
  const signs = { ...call.signs, marks: call.signs.marks && !muted };
  const { script: name } = signs;
  const found = name && dir !== null && !signs.marks && depth < MAX_DEPTH ? await packageScripts(ctx, dir) : null;
  // Muted, make only prints its mark early. The others print none, so even their whole output hides a failed stage.
  const hidden = muted && !signs.tool && !/^make\b/.test(call.runner);
  if (!found?.scripts[name ?? ""]) return hidden ? { ...signs, staged: true } : signs;
  const text = [`pre${name}`, `${name}`, `post${name}`].flatMap((each) => found.scripts[each] ?? []).join(" && ");
  const options = { dir: found.dir, root: ctx.workspace.root, families: ctx.config.evidence.families };
  const [check, another] = readCommand(text, options).checks.filter((each) => each.family === family);
  if (!check) return hidden ? { ...signs, staged: true } : signs;
  if (another || !check.signs.last || check.output !== "whole") return { ...signs, staged: true };
  const { tool, marks, silent, staged } = await scriptSigns(ctx, check, depth + 1);
  // An earlier stage may have failed in silence.
  const alone = check.exit.provesFailure;
  return { ...signs, tool: tool || marks, marks: marks && alone, silent: silent && alone, staged };
}
