import { resolve } from "node:path";
import type { Options } from "tsup";

/** What the page bundles, from the folder of any package. */
export const PAGE_PACKAGES = ["preact", "lowlight", "highlight.js"].map((name) => `../viewer/node_modules/${name}`);

/** Makes `import text from "./file?bundle"` that script or style sheet, bundled for a browser. */
export const page: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "page",
  setup(build) {
    build.onResolve({ filter: /\?bundle$/ }, ({ path, resolveDir }) => ({
      path: `${resolve(resolveDir, path)}.txt`,
      namespace: "page",
    }));
    build.onLoad({ filter: /^/, namespace: "page" }, async ({ path }) => {
      const { outputFiles } = await build.esbuild.build({
        entryPoints: [path.replace("?bundle.txt", "")],
        bundle: true,
        minify: true,
        write: false,
        target: "es2022",
      });
      return { contents: outputFiles[0]?.text ?? "", loader: "text" };
    });
  },
};
