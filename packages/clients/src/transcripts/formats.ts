import { claudeFormat } from "../claude/transcript.ts";
import { codexFormat } from "../codex/transcript.ts";
import type { TranscriptClient } from "./index.ts";
import type { Format } from "./notes.ts";

export const FORMATS: Record<TranscriptClient, Format> = { claude: claudeFormat, codex: codexFormat };
