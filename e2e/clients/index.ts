import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export { claude, codex, copilot, gemini, opencode };
export const CLIENTS: Client[] = [claude, codex, gemini, opencode];
