import { FAMILIES } from "@agentpack/checks";
import * as v from "valibot";
import { attempt } from "../base/error.ts";
import { budget, count } from "../base/input/fields.ts";

const list = v.optional(v.array(v.string()), () => []);

const compiles = (pattern: string): boolean => attempt(() => new RegExp(pattern)) !== null;

/** People write `Block` for `block`. */
const word = <const Options extends readonly string[]>(options: Options) =>
  v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(options));

/** A name for each path, or a list in which a name is optional. */
export const rootsSetting = v.nullish(
  v.lazy((value) =>
    Array.isArray(value)
      ? v.array(v.union([v.string(), v.object({ path: v.string(), name: v.optional(v.string()) })]))
      : v.record(v.string(), v.string()),
  ),
);

export const configSchema = v.object({
  projectName: v.optional(v.string()),
  defaultBudget: v.optional(budget, 4000),
  redactions: list,
  redactPatterns: v.optional(v.array(v.pipe(v.string(), v.check(compiles, "is not a regular expression"))), () => []),
  gateMode: v.optional(word(["warn", "block", "off"]), "warn"),
  evidence: v.optional(v.object({ ignore: list, families: v.optional(v.record(v.string(), word(FAMILIES)), {}) }), {}),
  checkpoint: v.optional(
    v.object({
      exclude: list,
      includeSecrets: v.optional(v.boolean(), false),
      auto: v.optional(v.boolean(), true),
      maxFileBytes: v.optional(count, 10 * 1024 * 1024),
      maxStoreBytes: v.optional(count, 1024 ** 3),
      keepAuto: v.optional(count, 50),
    }),
    {},
  ),
  chats: v.optional(v.object({ record: v.optional(v.boolean(), true), keepDays: v.optional(count) }), {}),
  roots: rootsSetting,
});

export type Config = v.InferOutput<typeof configSchema>;
