import { oneLine, plainText } from "@agentpack/core";
import { pathHiders } from "@agentpack/core/internal";
import { type Command, command } from "../args/command.ts";
import { WITH_CHATS } from "../args/with-chats.ts";
import { SEAL_TOKENS, sealed, sealedParts, writeExport } from "../export-file.ts";
import { spareMemory } from "../spare-memory.ts";
import { printParts } from "../terminal/report.ts";
import { typedPath } from "../typed-file.ts";
import { RESUME_FLAGS } from "./resume.ts";

const MIN_BUDGET = 100;

export const exportResume: Command = command({
  description: "Print the task as a document, or write it to a file",
  examples: [
    "export --to markdown",
    "export --to markdown --preset deep --output HANDOFF.md",
    "export --to html --output task.html",
  ],
  flags: {
    to: {
      description: "Export the handoff as markdown, or the whole task as a web page",
      values: ["markdown", "html"],
      placeholder: "format",
    },
    ...RESUME_FLAGS,
    ...WITH_CHATS,
    output: {
      description: "The file to write; an existing file is replaced only if it is an unedited export",
      placeholder: "file",
      short: "o",
    },
  },
  async run({ to, output, withChats, ...input }, { open, openSilently, cwd, task, json }) {
    const path = output === undefined || output === "-" ? null : typedPath(cwd, output);
    if (to === "html" || (!to && /\.html?$/i.test(path ?? ""))) {
      const [{ exportHtml }, { viewedFrom }] = [await import("@agentpack/viewer"), await import("../viewed.ts")];
      spareMemory();
      const html = sealedParts(await exportHtml(viewedFrom(cwd, task), { ...input, withChats }));
      if (!path) return printParts(json && "html", html);
      writeExport(path, html);
      return { json: { path }, text: `Wrote ${oneLine(path)}` };
    }
    const pack = (await open()).with({ withoutChats: !withChats });
    const hide = await pathHiders(await openSilently("."));
    async function resume(request: typeof input) {
      const packed = await pack.resume(request);
      return { ...packed, markdown: hide.text(packed.markdown) };
    }
    const whole = await resume(input);
    if (!path) return { json: whole, text: plainText(whole.markdown) };

    // The seal counts against the budget too, and the very smallest budgets have no room for one.
    const room = whole.budget - SEAL_TOKENS;
    const fitted =
      whole.estimatedTokens > room && room >= MIN_BUDGET ? await resume({ ...input, budget: room }) : whole;
    writeExport(path, fitted.estimatedTokens <= room ? sealed(fitted.markdown) : fitted.markdown);
    return { json: { ...fitted, path }, text: `Wrote ${oneLine(path)} (about ${fitted.estimatedTokens} tokens)` };
  },
});
