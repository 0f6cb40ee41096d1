import { existsSync } from "node:fs";
import type { Format } from "./format.ts";
import type { TranscriptClient } from "./index.ts";

/** Loaded one at a time, because a hook reads only one client's. */
const FORMATS: Record<TranscriptClient, () => Promise<{ format: Format }>> = {
  claude: () => import("../claude/transcript.ts"),
  codex: () => import("../codex/transcript.ts"),
  gemini: () => import("../gemini/transcript.ts"),
  opencode: () => import("../opencode/transcript.ts"),
  copilot: () => import("../copilot/transcript.ts"),
};

/** A client's format. Where the `file` to be read is known and plain, as for a hook, no decompressor is loaded. */
export async function formatOf(client: TranscriptClient, file?: string): Promise<Format> {
  const { format } = await FORMATS[client]();
  if (!format.compresses || (file && !file.endsWith(".zst") && existsSync(file))) return format;
  return { ...format, unpacked: (await import("./zstd.ts")).unpacked };
}
