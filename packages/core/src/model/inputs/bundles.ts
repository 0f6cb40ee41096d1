import * as v from "valibot";
import { flag, maybeText, text, writeInput } from "../../base/input/fields.ts";

const MAX_MARKDOWN_BYTES = 2 << 20;

/** The most that a bundle may hold. Check a file against it before reading it. */
export const MAX_BUNDLE_BYTES: number = 64 << 20;

export const bundleInputs = {
  /** Only `withChats` puts anything that was said in a chat into it. */
  exportBundle: v.strictObject({ withChanges: flag, withChats: flag }),
  /** Previews, unless `write` is set. */
  importBundle: writeInput({
    bytes: v.custom<Uint8Array>((value) => ArrayBuffer.isView(value), "must be a Uint8Array"),
    asNew: flag,
    withChanges: flag,
    write: flag,
  }),
  pushBundle: v.strictObject({ remote: text, withChanges: flag, withChats: flag }),
  /** Previews, unless `write` is set. Without `id` it takes every task that the remote holds. */
  pullBundle: v.strictObject({ remote: text, id: maybeText, withChanges: flag, write: flag }),
  /** Without `remote` it needs `sync.remote`, unless `fetchOnly` is set. */
  sync: v.strictObject({ remote: maybeText, withChats: flag, fetchOnly: flag }),
  syncDuring: v.strictObject({ chat: text }),
  /** Previews, unless `write` is set or the files are right already. */
  continueWork: v.strictObject({ from: maybeText, write: flag }),
  /** It needs no `key`: what the pack already holds is never written again. */
  importMarkdown: v.strictObject({
    markdown: v.pipe(v.string(), v.maxBytes(MAX_MARKDOWN_BYTES, "is over the limit of 2 MiB")),
  }),
};
