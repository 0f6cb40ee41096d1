// After a change that you meant, `pnpm surface` rewrites what these tests compare.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { commandReference, commandsReport, globalReference } from "../scripts/surface/commands.ts";
import { exportsReport } from "../scripts/surface/exports.ts";
import { withGenerated } from "../scripts/surface/markdown.ts";
import { actionReference, mcpReport, toolReference } from "../scripts/surface/mcp.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const compare = (path, text) => expect(text, "Meant? Run `pnpm surface`").toMatchFileSnapshot(join(ROOT, path));
const comparePage = (path, parts) => compare(path, withGenerated(readFileSync(join(ROOT, path), "utf8"), parts));

test("the exports are those that were promised", () => compare("surface/exports.txt", exportsReport(ROOT)));

test("the commands and flags are those that were promised", async () =>
  compare("surface/commands.txt", await commandsReport()));

test("the MCP tools, resources and prompts are those that were promised", () =>
  compare("surface/mcp.txt", mcpReport()));

test("the command reference is up to date", async () =>
  comparePage("docs/commands.md", { commands: await commandReference(), flags: globalReference() }));

test("the tool reference is up to date", () =>
  comparePage("docs/mcp.md", { tools: toolReference(), actions: actionReference() }));
