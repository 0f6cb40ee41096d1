import { claude } from "../claude/inspect.ts";
import { codex } from "../codex/inspect.ts";
import { copilot } from "../copilot/inspect.ts";
import { cursor } from "../cursor/inspect.ts";
import { gemini } from "../gemini/inspect.ts";
import type { AgentClient } from "../names.ts";
import { opencode } from "../opencode/inspect.ts";
import { windsurf } from "../windsurf/inspect.ts";
import type { Layout } from "./layout.ts";

export const LAYOUTS: Record<AgentClient, Layout> = { claude, codex, gemini, opencode, cursor, copilot, windsurf };
