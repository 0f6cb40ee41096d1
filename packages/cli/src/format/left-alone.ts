import type { LeftAlone } from "@agentpack/core";

/** Why a file is not touched, in words. */
export const LEFT_ALONE: Record<LeftAlone["reason"], string> = {
  "not-selected": "outside --path",
  "out-of-scope": "outside the write scope; --all includes it",
  ignored: "ignored by git",
  "ignored-folder": "an ignored folder",
  "not-in-checkpoint": "the checkpoint skipped it",
  "too-large": "too large to save",
  unreadable: "cannot be read",
  secret: "holds secrets",
  excluded: "excluded from checkpoints",
  "nested-repository": "a nested repository",
  "special-file": "not a regular file",
  "outside-checkout": "outside the sparse checkout",
  blocked: "something that stays is in its way",
  reserved: "not one of the project's files",
};
