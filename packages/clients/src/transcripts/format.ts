import type { Fields } from "../happenings/fields.ts";
import type { Reading } from "./reading.ts";
import type { Source } from "./source.ts";

/** What is particular to one client's transcripts. */
export interface Format {
  title: string;
  /** The folder in which the client keeps transcripts, and how many folders deep they lie. */
  folder?(env: Record<string, string | undefined>, home: string): string;
  depth?: number;
  /** The names of transcripts there, where that is not all JSON Lines, and a folder beside it that has more. */
  files?: RegExp;
  archive?: string;
  /** The client compresses old transcripts, and adds `.zst` to their names. `formatOf` then sets `unpacked`. */
  compresses?: true;
  unpacked?(file: string, headOnly: boolean): Source | undefined;
  /** Which of these folders a chat began in, for a transcript that does not name it. */
  beganIn?(file: string, roots: string[]): string | undefined;
  /** The variable by which a command knows the chat that runs it. */
  chatVariable?: string;
  /** The command that prints a transcript, for a client that keeps none as files. */
  exportedBy?: string;
  /** Turns a transcript that is one JSON document into lines. */
  split?(document: string): unknown[];
  /** The folder that a line says the chat is in. */
  folderIn(line: Fields, file: string): string | undefined;
  /** The agent's words in a line. */
  wordsIn(line: Fields): string;
  /** Reads the next line, and says whether it was understood. */
  take(reading: Reading, line: Fields): boolean;
  /** Gives what is still open when the file has been read to its end. */
  atEnd?(reading: Reading): void;
}
