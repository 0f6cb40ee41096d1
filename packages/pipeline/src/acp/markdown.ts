import { plainText } from "@agentpack/core";

const FENCED = /^(`{3,})([\w+#-]*)[ \t]*\n([\s\S]*?)\n\1[ \t]*$/gm;
/** A code span that every parser reads alike: on one line, and touching no word, address or other backtick. */
const CODE_SPAN = /(?<=(?:^|\s)[("']?)(`[^`\n]+`)(?!`)/;
const MARKUP = /[\\`*[\]<>~|]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const HEADING_OR_RULE = /^([ \t]*)(#|[-=](?=[-= \t]*$))/gm;

/** A code block that nothing in `raw` can close. */
export function fenced(raw: string, language = ""): string {
  const text = plainText(raw);
  const longest = (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function prose(text: string): string {
  return text
    .trim()
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 ? part : part.replace(MARKUP, "\\$&")))
    .join("")
    .replace(HEADING_OR_RULE, "$1\\$2")
    .replace(/(?<=\S)\n(?=.)/g, "  \n");
}

/**
 * Editors render what we send as Markdown, where an image fetches its address and a link hides it. This keeps code,
 * lists and line breaks, and shows all other markup as it was typed.
 */
export function asText(raw: string): string {
  const text = plainText(raw);
  const blocks: string[] = [];
  let from = 0;
  for (const { 0: whole, 2: language, 3: code = "", index } of text.matchAll(FENCED)) {
    blocks.push(prose(text.slice(from, index)), fenced(code, language));
    from = index + whole.length;
  }
  return [...blocks, prose(text.slice(from))].filter(Boolean).join("\n\n");
}
