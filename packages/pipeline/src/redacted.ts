import { createRedactor, redactFields } from "@agentpack/core";
import * as v from "valibot";
import type { Project } from "./project.ts";

const list = v.fallback(v.array(v.string()), []);
const settingsSchema = v.fallback(v.object({ redactions: list, redactPatterns: list }), {
  redactions: [],
  redactPatterns: [],
});

/** The pack's own redaction, for what is printed or put in a prompt without having been stored. */
export async function redactorOf({ store, workspace }: Project): Promise<<Value>(value: Value) => Value> {
  const { redactions: names, redactPatterns: patterns } = v.parse(
    settingsSchema,
    await store.config().catch(() => null),
  );
  const { runner } = workspace;
  const redact = createRedactor({ environment: runner.environment(), envFiles: runner.envFiles?.(), names, patterns });
  return (value) => redactFields(value, redact);
}
