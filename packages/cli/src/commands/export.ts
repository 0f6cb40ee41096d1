import { resolve } from "node:path";
import { oneLine, plainText } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { SEAL_TOKENS, sealed, writeExport } from "../export-file.ts";
import { RESUME_FLAGS } from "./resume.ts";

const MIN_BUDGET = 100;

export const exportResume: Command = command({
  description: "Print the resume as a document, or write it to a file",
  examples: ["export --to markdown", "export --to markdown --preset deep --output HANDOFF.md"],
  flags: {
    to: { description: "The format", values: ["markdown"], placeholder: "format" },
    ...RESUME_FLAGS,
    output: { description: "The file to write; only an unedited export is replaced", placeholder: "file", short: "o" },
  },
  async run({ to: _, output, ...input }, { open, cwd }) {
    const pack = await open();
    const whole = await pack.resume(input);
    if (output === undefined || output === "-") return { json: whole, text: plainText(whole.markdown) };

    // The seal counts against the budget too, and the very smallest budgets have no room for one.
    const room = whole.budget - SEAL_TOKENS;
    const fitted =
      whole.estimatedTokens > room && room >= MIN_BUDGET ? await pack.resume({ ...input, budget: room }) : whole;
    const path = resolve(cwd, output.replaceAll("\\", "/"));
    writeExport(path, fitted.estimatedTokens <= room ? sealed(fitted.markdown) : fitted.markdown);
    return { json: { ...fitted, path }, text: `Wrote ${oneLine(path)} (about ${fitted.estimatedTokens} tokens)` };
  },
});
