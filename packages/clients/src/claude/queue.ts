import { requested } from "../happenings/build.ts";
import type { Fields } from "../happenings/fields.ts";
import { usersWords } from "../happenings/words.ts";
import { digest } from "../transcripts/cursor.ts";
import type { Reading } from "../transcripts/reading.ts";

// What the user types while the agent works goes into a queue. From there it is put into the running turn (`remove`),
// starts the next turn (`dequeue`), or is taken back for editing (`popAll`). Some versions write it nowhere else.

function give(reading: Reading, words: string): void {
  const { marks } = reading.position;
  reading.emit(requested(words, "working"));
  marks.given = `${marks.given ?? ""} ${digest(words)}`.slice(-80);
}

const wordsOf = ({ lines }: { lines: Fields[] }): string => usersWords(lines[0]?.content);

export function queueChanged(reading: Reading, { operation, content }: Fields): void {
  const { queue } = reading;
  const words = usersWords(content);
  // A slash command always waits for a turn of its own.
  if (operation === "enqueue" && words && !/^\/[\w:-]+ /.test(words)) queue.add(words, reading.span);
  else if (operation === "popAll") queue.clear();
  else if (operation === "remove") {
    for (const entry of queue.all()) {
      if (content !== undefined && !entry.named(words)) continue;
      queue.drop(wordsOf(entry));
      if (!entry.told) give(reading, wordsOf(entry));
    }
  }
}

/** A prompt that the client shows as put into the running turn. */
export function queuedPromptGiven(reading: Reading, prompt: unknown): void {
  const [words, { marks }] = [usersWords(prompt), reading.position];
  const given = (marks.given ?? "").split(" ");
  const index = given.indexOf(digest(words));
  reading.queue.drop(words);
  if (index < 0) reading.emit(requested(prompt, "working"));
  else marks.given = given.filter((_, at) => at !== index).join(" ");
}

/** A turn begins with this prompt, which may join several from the queue. */
export function dequeued({ queue }: Reading, prompt: unknown): void {
  const whole = usersWords(prompt);
  for (const words of queue.all().map(wordsOf)) if (whole.includes(words)) queue.drop(words);
}

/** The chat may have been cut off before the agent was given these. */
export function giveWaiting(reading: Reading): void {
  if (reading.position.working) for (const entry of reading.queue.untold()) give(reading, wordsOf(entry));
}
