import { defineConfig } from "vitest/config";
import { base } from "../../vitest.config.ts";

// Apart from `pnpm test`, because these reach the npm registry and build the command from nothing.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["test/install/*.test.ts"], testTimeout: 1_200_000 },
});
