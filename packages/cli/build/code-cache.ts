import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import type { Plugin } from "./plugin.ts";

const WRAPPER = ["(function(exports,require,module){", "\n})"];

const shortHash = (content: string | Buffer) => createHash("sha256").update(content).digest("hex").slice(0, 8);

/** V8's code for all of a chunk's functions, not only for its top level. */
function compile(filename: string, source: string): Buffer {
  setFlagsFromString("--no-lazy");
  const script = new Script(WRAPPER[0] + source + WRAPPER[1], { filename });
  // The cache records the flags, which must be the default ones again by then.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/**
 * Puts `loader.cjs` in the place of `bin.js`, and compiles ahead of time the chunks that the start and the `hot` lazy
 * modules need. Only the Node that made the build uses that code: any other reads the source. Comes after `asCommonJs`.
 */
export function codeCache(hot: RegExp): Plugin {
  return {
    name: "code-cache",
    setup(build) {
      build.onEnd(({ outputFiles = [] }) => {
        const bin = outputFiles.find(({ path }) => basename(path) === "bin.js");
        if (!bin) return;
        const dir = dirname(bin.path);
        const start = bin.text.replace(/^#!.*\n/, "");
        const entry = `./entry-${shortHash(start)}.js`;
        outputFiles.push({ path: join(dir, entry), contents: Buffer.from(start), text: start, hash: "" });

        const sources = new Map(outputFiles.map(({ path, text }) => [`./${basename(path)}`, text]));
        const wanted = new Set([entry, ...[...sources.keys()].filter((id) => hot.test(id.slice(2)))]);
        const ranges: Record<string, [number, number]> = {};
        const parts: Buffer[] = [];
        let size = 0;
        for (const id of wanted) {
          const source = sources.get(id) ?? "";
          for (const [shared] of source.matchAll(/\.\/chunk-\w+\.js/g)) wanted.add(shared);
          const code = compile(id, source);
          // V8 copies data that is not aligned.
          const part = Buffer.concat([code], Math.ceil(code.length / 8) * 8);
          ranges[id] = [size, size + code.length];
          size += part.length;
          parts.push(part);
        }
        const bytes = Buffer.concat(parts);
        const file = `compiled-${shortHash(bytes)}.bin`;
        mkdirSync(dir, { recursive: true });
        writeFileSync(join(dir, file), bytes);

        const runtime = `${process.version} ${process.platform} ${process.arch}`;
        const facts = JSON.stringify({ entry, wrapper: WRAPPER, cache: { runtime, file, size, ranges } });
        bin.contents = Buffer.from(readFileSync("build/loader.cjs", "utf8").replace("BUILD", () => facts));
      });
    },
  };
}
