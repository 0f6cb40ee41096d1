import assert from "node:assert/strict";
import { join } from "node:path";
import { withSession } from "../mcp.mjs";

export const spec = "@modelcontextprotocol/server-memory@2026.8.31";

const entity = (name, text) => ({ name, entityType: "record", observations: [text] });

/** One entity for each record, made with its own tool. It has no command. */
export async function open({ root, start }, modules, records) {
  const bin = join(modules, "@modelcontextprotocol", "server-memory", "dist", "index.js");
  const startServer = () => start([bin], { MEMORY_FILE_PATH: join(root, "memory.jsonl") });
  await withSession(startServer, async ({ call }) => {
    await call("create_entities", { entities: records.map((text, index) => entity(`Record ${index + 1}`, text)) });
    const { entities } = JSON.parse((await call("read_graph")).text);
    assert.equal(entities.length, records.length, "server-memory should see every record");
  });
  return {
    name: "server-memory",
    startServer,
    tools: {
      write: (word, text) => ["create_entities", { entities: [entity(word, text)] }],
      search: (word) => ["search_nodes", { query: word }],
      read: (written) => ["open_nodes", { names: [JSON.parse(written)[0].name] }],
    },
  };
}
