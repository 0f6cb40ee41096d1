import { createHandlers } from "../../packages/mcp/src/handlers.ts";
import { type Shape, shapeOf } from "../../packages/mcp/src/listing.ts";
import type { Operation } from "../../packages/mcp/src/tool.ts";
import { tools } from "../../packages/mcp/src/tools/index.ts";
import { code, prose, table } from "./markdown.ts";

const server = createHandlers(
  () => Promise.reject(new Error("Listing needs no pack.")),
  () => undefined,
);

/** Each action's own fields, which `tools/list` merges into one flat schema. */
const actions = Object.entries(tools).flatMap(([tool, definition]) =>
  Object.entries<Operation>("actions" in definition ? definition.actions : {}).map(([action, { entries, listed }]) => {
    const own = Object.entries(entries).filter(([name]) => listed.includes(name));
    const properties = Object.fromEntries(own.map(([name, field]) => [name, shapeOf(field)]));
    return { tool, action, properties, required: own.flatMap(([name, { type }]) => (type === "optional" ? [] : name)) };
  }),
);

/** What the server lists, one item a line. Wording is left out: it is free to change. */
export function mcpReport(): string {
  const lists = { ...server.listTools(), actions, ...server.listResources(), ...server.listPrompts() };
  const unworded = (key: string, value: unknown) =>
    key === "description" && typeof value === "string" ? undefined : value;
  const sections = Object.entries(lists).map(([name, items]) =>
    [`# ${name}`, ...(items as object[]).map((item) => JSON.stringify(item, unworded))].join("\n"),
  );
  return `${sections.join("\n\n")}\n`;
}

function fields({ properties = {}, required = [] }: { properties?: object; required?: string[] }): string {
  const field = ([name, { type, enum: values }]: [string, Shape]) => {
    const detail = name === "action" ? "" : (values?.join(", ") ?? { string: "", array: "list" }[type] ?? type);
    return (required.includes(name) ? `**${code(name)}**` : code(name)) + (detail && ` (${detail})`);
  };
  return Object.entries(properties).map(field).join(", ");
}

export function toolReference(): string {
  const rows = server
    .listTools()
    .tools.map(({ name, description = "", inputSchema: { properties = {}, required } }) => {
      const { role: _role, cwd: _cwd, ...own } = properties;
      return [
        code(name),
        prose(description),
        fields({ properties: own.action ? { action: own.action } : own, required }),
      ];
    });
  return table(["Tool", "What it does", "Input"], rows);
}

export const actionReference = (): string =>
  table(
    ["Action", "Input"],
    actions.map((action) => [code(action.action), fields(action)]),
  );
