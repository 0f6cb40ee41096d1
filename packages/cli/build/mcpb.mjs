// Packs the built command as an extension for Claude Desktop: node build/mcpb.mjs [folder]
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { version, description, license, engines } = JSON.parse(readFileSync(here("../package.json"), "utf8"));
const variable = (name) => `\${${name}}`;

const manifest = {
  manifest_version: "0.3",
  name: "agentpack",
  display_name: "Agentpack",
  version,
  description,
  license,
  author: { name: "Agentpack contributors" },
  server: {
    type: "node",
    entry_point: "server/bin.js",
    mcp_config: {
      command: "node",
      args: [`${variable("__dirname")}/server/bin.js`, "mcp", "--root", variable("user_config.root")],
      env: { AGENTPACK_ROOT: variable("user_config.root") },
    },
  },
  tools_generated: true,
  prompts_generated: true,
  compatibility: { runtimes: { node: engines.node } },
  // The app starts its servers in no particular folder.
  user_config: {
    root: {
      type: "directory",
      title: "Project folder",
      description: "The project in which you ran `agentpack init`",
      required: true,
    },
  },
};

const files = {
  "manifest.json": Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`),
  LICENSE: readFileSync(here("../../../LICENSE")),
  "THIRD-PARTY-NOTICES.txt": readFileSync(here("../dist/THIRD-PARTY-NOTICES.txt")),
};
// Only the chunks that the command can reach. The compiled code is left out: the app's own Node makes its own.
const wanted = new Set(["package.json", "bin.js"]);
for (const name of wanted) {
  const bytes = readFileSync(here(`../dist/${name}`));
  files[`server/${name}`] = bytes;
  for (const [, chunk] of bytes.toString().matchAll(/"\.\/([\w.-]+-\w{8}\.js)"/g)) wanted.add(chunk);
}

const folder = process.argv[2] ?? here("../release");
mkdirSync(folder, { recursive: true });
if (!process.argv[2]) writeFileSync(join(folder, ".gitignore"), "*\n");
// A fixed time makes the same build give the same bytes.
writeFileSync(join(folder, "agentpack.mcpb"), zipSync(files, { mtime: new Date(2020, 0, 1) }));
