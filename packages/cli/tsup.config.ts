import { defineConfig } from "tsup";
import { notices } from "../../scripts/notices.ts";
import { PAGE_PACKAGES, page } from "../viewer/build/page.ts";
import { builtins } from "./build/builtins.ts";
import { keepTogether } from "./build/chunks.ts";
import { codeCache } from "./build/code-cache.ts";
import { asCommonJs } from "./build/commonjs.ts";

export default defineConfig({
  entry: ["src/bin.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  minify: true,
  splitting: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  esbuildPlugins: [page, notices(...PAGE_PACKAGES), builtins, keepTogether("src/main.ts"), asCommonJs, codeCache],
  esbuildOptions(options) {
    // UMD builds, such as jsonc-parser's, hide their imports from the bundler.
    options.mainFields = ["module", "main"];
  },
});
