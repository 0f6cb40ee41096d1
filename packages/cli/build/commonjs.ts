import { join } from "node:path";
import type { Plugin } from "./plugin.ts";

/**
 * Turns the finished chunks into CommonJS, because Node's ESM loader takes as long to start and read them as a write
 * takes. esbuild splits only ESM, and tsup's own conversion breaks minified code.
 */
export const asCommonJs: Plugin = {
  name: "as-commonjs",
  setup(build) {
    build.onEnd(async ({ outputFiles = [] }) => {
      for (const file of outputFiles) {
        const { code } = await build.esbuild.transform(file.text, {
          format: "cjs",
          target: "node20",
          minify: build.initialOptions.minify,
          supported: { "dynamic-import": false },
          tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
          // `import.meta` would silently be empty.
          logOverride: { "empty-import-meta": "error" },
        });
        file.contents = Buffer.from(code);
      }
      const text = '{ "type": "commonjs" }\n';
      const path = join(build.initialOptions.outdir ?? "dist", "package.json");
      outputFiles.push({ path, text, contents: Buffer.from(text), hash: "" });
    });
  },
};
