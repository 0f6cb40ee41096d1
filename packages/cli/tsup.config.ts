import { defineConfig } from "tsup";
import { builtins } from "./build/builtins.ts";
import { keepTogether } from "./build/chunks.ts";

export default defineConfig({
  entry: ["src/bin.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  minify: true,
  splitting: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  // Bundled CommonJS asks for built-ins by `require`.
  banner: { js: 'const require=process.getBuiltinModule("module").createRequire(import.meta.url);' },
  esbuildPlugins: [builtins, keepTogether("src/main.ts")],
  esbuildOptions(options) {
    // UMD builds, such as jsonc-parser's, hide their imports from the bundler.
    options.mainFields = ["module", "main"];
  },
});
