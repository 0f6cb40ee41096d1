import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Plugin } from "./plugin.ts";
import { rehearse } from "./rehearse.ts";

const shortHash = (content: string | Buffer) => createHash("sha256").update(content).digest("hex").slice(0, 8);

const loader = (facts: object) =>
  readFileSync("build/loader.cjs", "utf8").replace("BUILD", () => JSON.stringify(facts));

/**
 * Puts `loader.cjs` in the place of `bin.js`, with compiled code for what the usual commands run. Only the Node that
 * made the build uses that code: any other reads the source. Comes after `asCommonJs`.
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
      const compiled = rehearse(sources.set("bin.js", loader({ entry, cache: { ranges: {} } })));
      const ranges: Record<string, [start: number, length: number]> = {};
      let size = 0;
      for (const [name, code] of compiled) {
        ranges[`./${name}`] = [size, code.length];
        size += code.length;
      }
      const bytes = Buffer.concat([...compiled.values()]);
      const file = `compiled-${shortHash(bytes)}.bin`;
      mkdirSync(dir, { recursive: true });
      writeFileSync(join(dir, file), bytes);

      const runtime = `${process.version} ${process.platform} ${process.arch}`;
      const largest = Math.max(0, ...[...compiled.values()].map(({ length }) => length));
      bin.contents = Buffer.from(loader({ entry, cache: { runtime, file, size, largest, ranges } }));
    });
  },
};
