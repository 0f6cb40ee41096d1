import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Plugin } from "./plugin.ts";
import { rehearse } from "./rehearse.ts";

const shortHash = (content: string) => createHash("sha256").update(content).digest("hex").slice(0, 8);

const loader = (facts: object) =>
  readFileSync("build/loader.cjs", "utf8").replace("BUILD", () => JSON.stringify(facts));

/**
 * Puts `loader.cjs` in the place of `bin.js`, with compiled code for what the usual commands run. Any other Node
 * than the one that made the build keeps its own. Comes after `asCommonJs`.
 */
export const codeCache: Plugin = {
  name: "code-cache",
  setup(build) {
    build.onEnd(({ outputFiles = [] }) => {
      const bin = outputFiles.find(({ path }) => basename(path) === "bin.js");
      if (!bin) return;
      const dir = dirname(bin.path);
      const start = bin.text;
      const entry = `./entry-${shortHash(start)}.js`;
      outputFiles.push({ path: join(dir, entry), contents: Buffer.from(start), text: start, hash: "" });

      const sources = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
      mkdirSync(dir, { recursive: true });
      for (const [name, code] of rehearse(sources.set("bin.js", loader({ entry }))))
        writeFileSync(join(dir, name), code);
      const builtUnder = `${process.version}-${process.platform}-${process.arch}`;
      bin.contents = Buffer.from(loader({ entry, builtUnder }));
    });
  },
};
