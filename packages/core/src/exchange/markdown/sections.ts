import { type Block, blocksOf, LABEL_LEVEL } from "../../base/text/markdown.ts";
import { handoffLabel, type Topic, topicHeaded, topicNamed } from "./topics.ts";

export interface Section {
  heading?: Block;
  /** Its own, or that of a heading above it. */
  topic?: Topic;
  /** The topic is that of a heading above, so its own heading is part of what it says. */
  inherited: boolean;
  blocks: Block[];
}

/** Sorts a document's blocks under their headings. A `Label: value` line is a section of its own. */
export function sectionsOf(markdown: string): Section[] {
  const blocks = blocksOf(markdown, handoffLabel);
  const top: Section = { inherited: false, blocks: [] };
  const sections = [top];
  const open: Section[] = [];
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i] as Block;
    if (block.kind !== "heading") {
      (open.at(-1) ?? top).blocks.push(block);
      continue;
    }
    while ((open.at(-1)?.heading?.level ?? 0) >= block.level) open.pop();
    const parent = open.at(-1) ?? top;
    const value = blocks[i + 1]?.line === block.line ? (blocks[++i] as Block) : undefined;
    // The words of a title, or of one entry's own heading, name no topic.
    const strict =
      value || block.level === 1 || (parent.topic && parent.topic !== "progress" && parent.topic !== "title");
    const topic = (strict ? topicNamed : topicHeaded)(block.text);
    if (!value) {
      // What stands under a title is not more of the title.
      const above = parent.topic === "title" || parent.heading?.level === 1 ? undefined : parent.topic;
      const section = { heading: block, topic: topic ?? above, inherited: !topic && !!above, blocks: [] };
      sections.push(section);
      open.push(section);
      continue;
    }
    const wrapped = blocks[i + 1]?.kind === "paragraph" && blocks[i + 1]?.line === block.line + 1 && topic !== "title";
    const text = wrapped ? `${value.text}\n${blocks[++i]?.text}` : value.text;
    const whole = `${block.text}: ${text}`;
    if (topic) sections.push({ heading: block, topic, inherited: false, blocks: [{ ...value, text, raw: text }] });
    else parent.blocks.push({ ...value, text: whole, raw: whole });
    if (block.level < LABEL_LEVEL) {
      const below = { inherited: false, blocks: [] };
      sections.push(below);
      open.push({ ...below, heading: block });
    }
  }
  return sections;
}

const FRONT_MATTER = /^--- *\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ #-]).*\n|\n)*?)(?:---|\.\.\.) *(?:\n|$)/;
const unquote = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, "$2");

/** The document in the parts that are read apart: its front matter, rewritten as labels, and its body. */
export function partsOf(markdown: string): string[] {
  const [whole, yaml] = FRONT_MATTER.exec(markdown.slice(0, 20_000)) ?? [];
  if (whole === undefined || yaml === undefined) return [markdown];
  const labels = yaml
    .replace(/^( *- )(.*)$/gm, (_, mark: string, value: string) => mark + unquote(value))
    .replace(/^([\w-]+):(.*)$/gm, (_, name: string, value: string) => {
      const label = `${name.charAt(0).toUpperCase()}${name.slice(1)}:`;
      const list = /^ *\[(.*)\] *$/.exec(value)?.[1]?.match(/ *(?:"[^"]*"|'[^']*')(?= *(?:,|$))|[^,]+/g);
      if (list) return [label, ...list.map((item) => `- ${unquote(item)}`)].join("\n");
      return `${label} ${unquote(value).replace(/^[|>][+-]?$/, "")}`;
    });
  return [labels, markdown.slice(whole.length)];
}
