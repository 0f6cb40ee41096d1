import { plainText } from "../base/text/safe.ts";

/** Stored text, whole, after something of ours on the same line. Later lines are barred, so none can pose as ours. */
export const quote = (text: string): string => plainText(text).trim().replaceAll("\n", "\n  | ");

/** Stored text as a list item of its own, where markdown would take a leading mark for a heading or a fence. */
export const listItem = (text: string): string =>
  `- ${quote(text).replace(/^(?:[#>[<]|```|~~~|[-+*] |\d+[.)] )/, "\\$&")}`;
