// Ordinary tools, which know nothing of Agentpack.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";

export const toolsIn = (cwd) => [
  {
    name: "write_file",
    description: "Write a file.",
    schema: z.object({ path: z.string(), content: z.string() }),
    run({ path, content }) {
      writeFileSync(resolve(cwd, path), content);
      return "Written.";
    },
  },
  {
    name: "shell",
    description: "Run a command.",
    schema: z.object({ command: z.string() }),
    run({ command }) {
      const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: "utf8" });
      return { exitCode: status, stdout, stderr };
    },
  },
];
