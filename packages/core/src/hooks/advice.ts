/** What to tell the agent. All of it is safe text, and within a hook's 9,500 characters. */
export interface Advice {
  /** For the model's context. */
  context?: string;
  /** Why the edit must not be made. */
  deny?: string;
  /** Why the agent should not stop yet. */
  sendBack?: string;
}

/** What a happening led to. */
export interface Observed extends Advice {
  /** For a caller that `finishes`: work is left, so observe `finish`, with no time limit, until this is gone. */
  unfinished?: true;
}
