import type { Finding } from "@agentpack/core";

/** An `error` is something that does not work. A `warning` may be just what the user wants. */
export interface Problem extends Finding {
  severity: "error" | "warning";
  /** Present where mending loses nothing and overrides no choice. It says what it did. */
  mend?(): Promise<string>;
}

export const error = ({ code, message, hint }: Finding): Problem => ({ code, severity: "error", message, hint });
export const warning = ({ code, message, hint }: Finding): Problem => ({ code, severity: "warning", message, hint });
