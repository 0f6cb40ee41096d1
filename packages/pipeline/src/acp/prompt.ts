import { isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { AgentpackError, oneLine } from "@agentpack/core";
import { fenced } from "./markdown.ts";

/** A file of the project is named from its top: an absolute path would lead an agent out of the task's worktree. */
function nameOf(uri: string, roots: string[]): string {
  try {
    const url = new URL(uri);
    const path = fileURLToPath(url);
    const inside = roots
      .map((root) => relative(root, path))
      .find((name) => name.split(sep)[0] !== ".." && !isAbsolute(name));
    return oneLine((inside === undefined ? path : inside.split(sep).join("/") || ".") + url.hash);
  } catch {
    return oneLine(uri);
  }
}

function unreadable(what: string): AgentpackError {
  const hint = "Describe it in words, or mention a file of the project.";
  return new AgentpackError("invalid-input", `The pipeline cannot read ${what}.`, hint);
}

/** A prompt as one request: the words with each mention in its place, then the attached texts. */
export function readPrompt(blocks: ContentBlock[], roots: string[]): string {
  let words = "";
  const attached: string[] = [];
  const add = (text: string) => {
    words += /\S$/.test(words.slice(-1)) && /^[^\s,.:;?!)]|^\.\w/.test(text) ? ` ${text}` : text;
  };
  for (const block of blocks) {
    if (block.type === "text") add(block.text);
    else if (block.type === "resource_link") add(nameOf(block.uri, roots));
    else if (block.type === "resource") {
      const name = nameOf(block.resource.uri, roots);
      if (!("text" in block.resource)) throw unreadable(`the binary attachment ${name}`);
      add(name);
      attached.push(`${name}:\n${fenced(block.resource.text.trimEnd())}`);
    } else throw unreadable(`${block.type} content`);
  }
  const request = [words.trim(), ...attached].join("\n\n");
  if (!request) throw new AgentpackError("invalid-input", "The prompt is empty.", "Say what you want done.");
  return request;
}
