import * as v from "valibot";

const MAX_BYTES = 2 << 20;

export const markdownInputs = {
  /** It needs no `key`: what the pack already holds is never written again. */
  importMarkdown: v.strictObject({
    markdown: v.pipe(v.string(), v.maxBytes(MAX_BYTES, "is over the limit of 2 MiB")),
  }),
};
