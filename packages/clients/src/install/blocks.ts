import { parse } from "smol-toml";
import { type BlockPart, newlineOf, Unreadable } from "./parts.ts";

export const SHEBANG = "#!/bin/sh\n";

const GLOBAL_TABLE = "[mcp_servers.agentpack]";

const markers = ({ syntax }: BlockPart): [string, string] =>
  syntax === "markdown"
    ? ["<!-- agentpack:start -->", "<!-- agentpack:end -->"]
    : ["# agentpack:start", "# agentpack:end"];

/** From the first marker to the end of the second one's line. */
function span(text: string, part: BlockPart): [number, number] | null {
  const [starts = [], ends = []] = markers(part).map((marker) => [
    ...text.matchAll(new RegExp(`(?<=^\uFEFF?)${marker}[ \t]*$(?:\r?\n)?`, "gm")),
  ]);
  const [[start], [end]] = [starts, ends];
  if (!start && !end) return null;
  if (!start || !end || end.index < start.index || starts.length + ends.length > 2) {
    throw new Unreadable("has agentpack:start and agentpack:end markers that are not one pair");
  }
  return [start.index, end.index + end[0].length];
}

/** Clients append their own tables before a closing comment, and so inside the block. Those stay. */
function foreignTables(block: string, part: BlockPart): string {
  if (part.syntax !== "toml") return "";
  const body = block.slice(0, block.lastIndexOf(markers(part)[1]));
  const tables = body.split(/^(?=\[)/m).slice(1);
  return tables
    .filter((table) => !table.startsWith(part.text.startsWith(GLOBAL_TABLE) ? GLOBAL_TABLE : "[mcp_servers.agentpack-"))
    .join("");
}

function checkToml(text: string, fault: string): void {
  try {
    parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new Unreadable(`${fault} (${String(error instanceof Error ? error.message : error).split("\n")[0]})`);
  }
}

function placed(text: string, part: BlockPart): string {
  const newline = newlineOf(text);
  const [open, close] = markers(part);
  const block = `${open}\n${part.text}\n${close}\n`.replaceAll("\n", newline);
  const found = span(text, part);
  if (found) {
    const old = text.slice(...found);
    const kept = part.syntax === "toml" && old.includes(part.text.replaceAll("\n", newline) + newline);
    return kept ? text : text.slice(0, found[0]) + block + foreignTables(old, part) + text.slice(found[1]);
  }
  const ended = /[^\n\uFEFF]$/.test(text) ? text + newline : text;
  if (part.syntax !== "sh") return ended + (ended.trim() ? newline : "") + block;
  const script = ended || SHEBANG;
  const at = script.startsWith("#!") ? script.indexOf("\n") + 1 : 0;
  return script.slice(0, at) + block + script.slice(at);
}

export function addBlock(text: string, part: BlockPart): string {
  if (part.syntax === "toml") checkToml(text, "is not valid TOML");
  const next = placed(text, part);
  if (part.syntax === "toml") checkToml(next, "has settings that clash with Agentpack's server entry");
  return next;
}

export function removeBlock(text: string, part: BlockPart): string {
  const found = span(text, part);
  if (!found) return text;
  const head = text.slice(0, found[0]);
  const rest = foreignTables(text.slice(...found), part) + text.slice(found[1]);
  return (part.syntax === "sh" ? head : head.replace(/(?<=\n)\r?\n$/, "")) + rest;
}
