import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export { claude, codex, gemini, opencode };
export const CLIENTS: Client[] = [claude, codex, gemini, opencode];
