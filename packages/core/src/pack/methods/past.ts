import type { Input } from "../../model/inputs/all.ts";
import type { HunkAuthors } from "../../work/past/authors.ts";
import type { Log } from "../../work/past/log.ts";
import type { Why } from "../../work/past/why.ts";
import type { UseCases } from "../use-case.ts";

export interface PastMethods {
  /** The latest turns of all chats, or of the task that the caller names. `show` gives one with its diff. */
  log(input?: Input<"log">): Promise<Log>;
  /** The turns that wrote a file's lines, as the worktree has them now. */
  why(input: Input<"why">): Promise<Why>;
  /** For each hunk of some patches, such as those of `diff`, the turns that made the change. */
  whyChanged(input: Input<"whyChanged">): Promise<HunkAuthors>;
}

export const pastUseCases: UseCases<PastMethods> = {
  log: async () => (await import("../../work/past/log.ts")).log,
  why: async () => (await import("../../work/past/why.ts")).why,
  whyChanged: async () => (await import("../../work/past/authors.ts")).whyChanged,
};
