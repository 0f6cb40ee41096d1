import type { Format } from "./format.ts";
import type { TranscriptClient } from "./index.ts";

/** Loaded one at a time, because a hook reads only one client's. */
export const FORMATS: Record<TranscriptClient, () => Promise<{ format: Format }>> = {
  claude: () => import("../claude/transcript.ts"),
  codex: () => import("../codex/transcript.ts"),
  gemini: () => import("../gemini/transcript.ts"),
  opencode: () => import("../opencode/transcript.ts"),
  copilot: () => import("../copilot/transcript.ts"),
};
