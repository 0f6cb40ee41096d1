import type { Step } from "../model/replies.ts";

export interface Client {
  /** Both its program in node_modules/.bin and its name for `agentpack install`. */
  name: string;
  /** How to run it headless against the model at `url`. `files` go in the scratch HOME. */
  setUp(place: { url: string; home: string; trusted: string[] }): {
    args: string[];
    env: Record<string, string>;
    files: Record<string, string>;
  };
  /** The arguments that send the prompt to its latest chat. */
  again: string[];
  shell(command: string): Step;
  /** Creates a file, given by its absolute path, that holds one line. */
  create(path: string, line: string): Step;
  /** Starts a subagent. Missing where its hooks cannot tell one anything. */
  delegate?(prompt: string): Step;
}
