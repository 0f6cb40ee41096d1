import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import type { Operation, Tool } from "./tool.ts";

type Field = v.ObjectEntries[string];

/** What every client passes on to its model. Limits are left out: a refusal names them. */
export type Shape = { type: string; enum?: string[]; items?: Shape };

function essence(schema: unknown): Shape {
  const { type = "string", enum: values, items } = schema as Partial<Shape>;
  return { type, ...(values && { enum: values }), ...(items && { items: essence(items) }) };
}

const shapes = new WeakMap<Field, Shape>();

export function shapeOf(field: Field): Shape {
  const shape = shapes.get(field) ?? essence(toJsonSchema(field, { errorMode: "ignore" }));
  shapes.set(field, shape);
  return shape;
}

function listedFields({ entries, listed }: Operation): [string, Field][] {
  return Object.entries(entries).filter(([name]) => listed.includes(name));
}

function inputSchema(tool: Tool): ListedTool["inputSchema"] {
  const properties: Record<string, Shape> = {};
  if ("actions" in tool) properties.action = { type: "string", enum: Object.keys(tool.actions) };
  const fields = ("actions" in tool ? Object.values(tool.actions) : [tool.operation]).flatMap(listedFields);
  for (const [name, field] of fields) {
    const shape = shapeOf(field);
    // Where actions disagree about a field, a string serves them all.
    const agreed = JSON.stringify(properties[name] ?? shape) === JSON.stringify(shape);
    properties[name] = agreed ? shape : { type: "string" };
  }
  if (!tool.spansTasks) properties.task = { type: "string" };
  properties.role = { type: "string" };
  properties.cwd = { type: "string" };
  const required =
    "actions" in tool ? ["action"] : fields.flatMap(([name, { type }]) => (type === "optional" ? [] : name));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

/** A tool as `tools/list` gives it. Ledgers only grow, so no tool is destructive. */
export function listing(name: string, tool: Tool): ListedTool {
  return {
    name,
    description: tool.description,
    inputSchema: inputSchema(tool),
    annotations: { ...(tool.readOnly ? { readOnlyHint: true } : { destructiveHint: false }), openWorldHint: false },
  };
}
