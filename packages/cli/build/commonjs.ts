import { isBuiltin } from "node:module";
import { join } from "node:path";
import { rollup } from "rollup";
import type { Plugin } from "./plugin.ts";

/** Rollup exports plain properties. esbuild puts two getters in front of each, which are slow to make and to call. */
async function convert(path: string, text: string): Promise<string> {
  const bundle = await rollup({
    input: path,
    external: (id) => id !== path,
    makeAbsoluteExternalsRelative: false,
    treeshake: false,
    logLevel: "silent",
    plugins: [
      {
        name: "one-chunk",
        resolveId: (id) => id,
        load: () => text,
        resolveImportMeta() {
          throw new Error(`${path} uses import.meta, which CommonJS does not have.`);
        },
      },
    ],
  });
  const { output } = await bundle.generate({
    format: "cjs",
    exports: "named",
    esModule: false,
    dynamicImportInCjs: false,
    interop: (id) => (id && isBuiltin(id) ? "compat" : "esModule"),
    generatedCode: { preset: "es2015", symbols: false },
    compact: true,
  });
  return output[0].code;
}

/**
 * Tools that guess a file's format by pattern, publint among them, overlook a minified `require` and take a message
 * that ends in "import" for ESM. This does nothing, and is CommonJS to all of them.
 */
const PLAINLY_COMMONJS = '"use strict";module.exports;';

/**
 * Turns the finished chunks into CommonJS, because Node's ESM loader takes as long to start and read them as a write
 * takes. esbuild splits only ESM, and tsup's own conversion breaks minified code.
 */
export const asCommonJs: Plugin = {
  name: "as-commonjs",
  setup(build) {
    build.onEnd(async ({ outputFiles = [] }) => {
      for (const file of outputFiles) {
        const converted = await convert(file.path, file.text.replace(/^#!.*\n/, ""));
        const { code } = await build.esbuild.transform(converted, {
          format: "cjs",
          target: "node20",
          banner: PLAINLY_COMMONJS,
          minify: build.initialOptions.minify,
        });
        file.contents = Buffer.from(code);
      }
      const text = '{ "type": "commonjs" }\n';
      const path = join(build.initialOptions.outdir ?? "dist", "package.json");
      outputFiles.push({ path, text, contents: Buffer.from(text), hash: "" });
    });
  },
};
