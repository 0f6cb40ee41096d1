/** What to tell the agent. All of it is safe text, and within a hook's 9,500 characters. */
export interface Advice {
  /** For the model's context. */
  context?: string;
  /** Why the edit must not be made. */
  deny?: string;
  /** Why the agent should not stop yet. */
  sendBack?: string;
}
