import { dirname, resolve } from "node:path";
import type { Plugin } from "./plugin.ts";

/**
 * esbuild makes one chunk for each set of entry points that share code, and does not know that the program's start is
 * always loaded before them. That would cut the start into dozens of files. Here each lazy module of ours also imports
 * the start, so that all of it stays in one.
 */
export function keepTogether(start: string): Plugin {
  return {
    name: "keep-together",
    setup(build) {
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, importer }) =>
        kind === "dynamic-import" ? { path: resolve(dirname(importer), path), namespace: "lazy" } : undefined,
      );
      build.onLoad({ filter: /^/, namespace: "lazy" }, ({ path }) => ({
        contents: `import ${JSON.stringify(resolve(start))}; export * from ${JSON.stringify(path)};`,
        resolveDir: dirname(path),
      }));
    },
  };
}
