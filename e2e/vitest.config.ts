import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { base } from "../vitest.config.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here("."),
  resolve: base.resolve,
  test: {
    include: ["*.test.ts"],
    // One client at a time: a hook that is starved of CPU skips work, by design.
    fileParallelism: false,
    // For the same reason, a machine that stalls for two seconds can fail a sound test. The report shows each retry.
    retry: 1,
    testTimeout: 300_000,
    reporters: ["verbose"],
  },
});
