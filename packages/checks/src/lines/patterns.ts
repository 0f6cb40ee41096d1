import type { Family } from "../families.ts";

const withoutDot = (text: string) => text.replace(/^\.\//, "");

function matches(pattern: string, words: string[]): boolean {
  const text = `${withoutDot(words.join(" "))} `;
  const [first = "", ...rest] = `${withoutDot(pattern.trim().split(/\s+/).join(" "))} `.split("*");
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return true;
}

/** The family of the longest pattern that matches the start of one of a command's forms, by whole words. */
export function configuredFamily(families: Record<string, Family>, forms: string[][]): Family | undefined {
  return Object.entries(families)
    .sort(([a], [b]) => b.length - a.length)
    .find(([pattern]) => forms.some((words) => words.length > 0 && matches(pattern, words)))?.[1];
}
