import type { Redact } from "../../base/redaction/redactor.ts";

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const PROBE = "pr0be-Va1ue";

/** Quoting would split a secret that holds a quote, so each word is redacted first, by what stands before it. */
function redactWords(words: string[], redact: Redact): string[] {
  const namesSecret = (before: string) => !redact(before + PROBE).endsWith(PROBE);
  return words.map((word, i) => {
    if (!word.includes("'")) return word;
    const name = /^[\w-]+=/.exec(word)?.[0];
    if (name && namesSecret(name)) return redact(name + PROBE);
    return i > 0 && namesSecret(`${words[i - 1]} `) ? "[REDACTED]" : redact(word);
  });
}

/** A command as one would type it in a shell. */
export function commandLine(command: string[] | string, redact: Redact): string {
  if (typeof command === "string") return command.trim();
  const quote = (word: string) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return redactWords(command, redact).map(quote).join(" ");
}
