import { each, type Tools } from "./tool.ts";

export const C: Tools = {
  // Their folder flags name the build tree, which says nothing about the sources that are covered.
  ctest: {
    family: "test",
    values: "--test-dir -j --parallel -C --timeout --preset",
    filters: "-R -E -L -LE -I --tests-regex --exclude-regex --label-regex --rerun-failed",
    dry: "-N --show-only --print-labels",
  },
  "cmake --build": { family: "build", operands: "ignore", narrows: "--target -t" },
  "meson test": { family: "test", values: "-C -t", operands: "filter", filters: "--suite --no-suite" },
  "meson compile": { family: "build", values: "-C -j", dry: "--clean" },
  ...each(["gcc", "g++", "cc", "c++", "clang", "clang++"], {
    family: "build",
    values: "-o",
    dry: "-E -M -MM -### -v -dumpversion -dumpmachine",
    familyBy: [["-fsyntax-only", "typecheck"]],
  }),
  ...each(["clang-tidy", "cppcheck"], { family: "lint" }),
  "clang-format": { family: "other", fixes: "-i" },
};
