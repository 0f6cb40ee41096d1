import { agnHeadless } from "../agn/headless.ts";
import { claudeHeadless } from "../claude/headless.ts";
import { codexHeadless } from "../codex/headless.ts";
import { cursorHeadless } from "../cursor/headless.ts";
import { geminiHeadless } from "../gemini/headless.ts";
import { opencodeHeadless } from "../opencode/headless.ts";
import type { Headless } from "./types.ts";

export type { Headless, HeadlessEvent } from "./types.ts";

/** The clients that can run with no terminal. */
export const HEADLESS: Record<"claude" | "codex" | "gemini" | "opencode" | "cursor" | "agn", Headless> = {
  claude: claudeHeadless,
  codex: codexHeadless,
  gemini: geminiHeadless,
  opencode: opencodeHeadless,
  cursor: cursorHeadless,
  agn: agnHeadless,
};
