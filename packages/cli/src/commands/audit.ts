import { command, type Group } from "../args/command.ts";
import { claimLine } from "../format/claims.ts";
import { readTypedFile } from "../typed-file.ts";

const claims = command({
  description: "Judge the recorded claims, or those of a closing message, against the evidence",
  examples: ["audit claims --strict", "audit claims --text message.md"],
  flags: {
    text: { description: "A file with an agent's closing message; - for stdin", placeholder: "file" },
    strict: { description: "Exit 1 unless every claim holds, on evidence that was seen live", type: "switch" },
  },
  async run({ text: file, strict }, { open, cwd }) {
    const pack = await open();
    const text = file && readTypedFile(cwd, file, "Name the message's file with --text, or `-` for stdin.");
    const json = await pack.auditClaims({ text, strict });
    const lines = [
      ...(json.claimsDetected === 0 ? ["No claim was found, so nothing is confirmed."] : []),
      ...json.claims.map(claimLine),
      ...(strict && json.claims.some(({ origin }) => origin === "reported")
        ? ["Reported evidence does not count under --strict."]
        : []),
    ];
    return { json, text: lines.join("\n"), exitCode: strict && json.blocking ? 1 : 0 };
  },
});

export const audit: Group = {
  description: "Check what was claimed against what was seen",
  examples: claims.examples,
  commands: { claims },
};
