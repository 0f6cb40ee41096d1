import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: "#kit", replacement: here("test/kit.ts") },
      { find: "@agentpack/core/internal", replacement: here("packages/core/src/internal.ts") },
      { find: "@agentpack/core/testing", replacement: here("packages/core/src/pack/testing/index.ts") },
      { find: "@agentpack/adapter-temporal/workflow", replacement: here("packages/adapter-temporal/src/workflow.ts") },
      { find: /^@agentpack\/checks\/(\w+)$/, replacement: here("packages/checks/src/$1/index.ts") },
      { find: /^@agentpack\/([\w-]+)$/, replacement: here("packages/$1/src/index.ts") },
    ],
  },
  test: {
    include: ["packages/*/{src,test}/**/*.test.ts", "test/**/*.test.ts", "examples/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/install/**"],
    setupFiles: ["test/setup.ts"],
    // Tests start real processes, and a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
