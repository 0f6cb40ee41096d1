import { readFileSync } from "node:fs";
import { AgentpackError, decodeText } from "@agentpack/core";
import { describeFileIssue, parseJson } from "@agentpack/core/internal";
import * as v from "valibot";
import { explained, unlessMissing } from "../disk/errors.ts";
import { packPath } from "../layout.ts";

/** Reads the older layout's JSON files, and remembers their bytes. */
export interface OlderFiles {
  /** By path in the pack. */
  originals: Map<string, Buffer>;
  /** Null where the file holds nothing that the ledgers lack. Throws where it cannot be read. */
  read<Schema extends v.GenericSchema>(path: string, schema: Schema): Promise<v.InferOutput<Schema> | null>;
}

const todaysView = v.object({ view: v.object({ lastEvent: v.string(), hash: v.string() }) });

export function olderFiles(packDir: string): OlderFiles {
  const originals = new Map<string, Buffer>();
  return {
    originals,
    async read(path, schema) {
      const file = packPath(packDir, path);
      const bytes = explained("read", file, () => unlessMissing(() => readFileSync(file)));
      if (!bytes) return null;
      originals.set(path, bytes);
      if (!/[^\s\0]/.test(decodeText(bytes))) {
        const hint = "It held the only copy. Restore it from a backup, or delete it to go on without it.";
        throw new AgentpackError("invalid-json", `${file}, line 1: the file is empty.`, hint);
      }
      const text = decodeText(bytes, file);
      const value = await parseJson(text, file);
      if (v.is(todaysView, value)) return null;
      const result = v.safeParse(schema, value);
      if (result.success) return result.output;
      const hint = "Correct that field and try again. This file holds the only copy, so the pack was left as it is.";
      throw new AgentpackError("invalid-json", await describeFileIssue(file, text, result.issues[0]), hint);
    },
  };
}
