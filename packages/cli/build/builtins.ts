import { isBuiltin } from "node:module";
import type { Plugin } from "./plugin.ts";

/**
 * Gives every importer of a built-in a shim of its own, from which tree shaking leaves only the names that it uses.
 * So no lazy getter is evaluated for nothing, and a built-in whose users were all shaken out is never loaded.
 */
export const builtins: Plugin = {
  name: "builtins",
  setup(build) {
    build.onResolve({ filter: /^(node:)?[a-z_/0-9]+$/ }, ({ path, kind, importer }) => {
      if (!isBuiltin(path)) return undefined;
      if (kind !== "import-statement") return { path, external: true };
      return { path, suffix: `?${importer}`, namespace: "builtin", sideEffects: false };
    });
    build.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path) ?? {}).filter((name) => /^[a-z]\w*$/i.test(name));
      const lines = [
        `const load = () => process.getBuiltinModule(${JSON.stringify(path)});`,
        "export default /* @__PURE__ */ load();",
        ...names.map(
          (name) => `const $${name} = /* @__PURE__ */ (() => load().${name})(); export { $${name} as ${name} };`,
        ),
      ];
      return { contents: lines.join("\n") };
    });
  },
};
