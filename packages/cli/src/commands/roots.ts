import { oneLine } from "@agentpack/core";
import { command, type Group } from "../args/command.ts";
import { columns, orElse } from "../format/layout.ts";

const add = command({
  description: "Register another project, for `search --federated` to read",
  examples: ["roots add ../billing --name billing"],
  args: { dir: { description: "The other project's folder" } },
  flags: { name: { description: "What to call it; by default the folder's name" } },
  async run(input, { open, key }) {
    const json = await (await open()).addRoot({ ...input, key });
    return { json, text: oneLine(`Added root ${json.root.name}: ${json.root.path}`) };
  },
});

const list = command({
  description: "List the registered projects, and say which cannot be read",
  examples: ["roots list"],
  async run(_, { open }) {
    const json = await (await open()).listRoots();
    const rows = json.roots.map(({ name, path, problem }) => [
      oneLine(name),
      problem ? "unreadable" : "ok",
      oneLine(path),
    ]);
    const text = orElse(columns(rows), "No roots. Add one with `agentpack roots add <dir>`.");
    return { json, text, findings: json.roots.flatMap(({ problem }) => problem ?? []) };
  },
});

const remove = command({
  description: "Unregister a project; its records are left alone",
  examples: ["roots remove billing"],
  args: { name: { description: "Its name in `roots list`" } },
  async run({ name }, { open, key }) {
    const json = await (await open()).removeRoot({ name, key });
    const { root } = json;
    return { json, text: oneLine(root ? `Removed root ${root.name}: ${root.path}` : `No root is named ${name}.`) };
  },
});

export const roots: Group = {
  description: "Register other projects to search",
  examples: [add.examples[0], list.examples[0]],
  commands: { add, list, remove },
};
