import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here("."),
  resolve: { alias: [{ find: "#kit", replacement: here("../test/kit.ts") }] },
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
