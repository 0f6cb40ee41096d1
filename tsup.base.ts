import type { Options } from "tsup";

export const library: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  clean: true,
  // Without `paths`, declarations refer to sibling packages instead of copying their types.
  dts: { compilerOptions: { paths: {} } },
};
