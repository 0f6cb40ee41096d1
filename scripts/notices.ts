import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const HEAD = "This package bundles code from the following packages, under their own licences.";

function noticeOf(dir: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const texts = readdirSync(dir)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(dir, file), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} names no licence. Keep it out of the bundle.`);
  const credit = `It ships no licence text.${author ? ` Its author: ${author.name ?? author}` : ""}`;
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...(texts.length > 0 ? texts : [credit])].join("\n\n");
}

/**
 * Writes the licences of the packages whose code is in the output, since minifying drops their comments.
 * `more` names the folders of packages that a nested build brings in.
 */
export function notices(...more: string[]): Plugin {
  return {
    name: "notices",
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const bundled = Object.values(metafile?.outputs ?? {})
          .flatMap(({ inputs }) => Object.entries(inputs))
          .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
          .flatMap(([path]) => /^[^:?]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
        const texts = [...new Set([...bundled, ...more])].map(noticeOf).sort();
        const dir = build.initialOptions.outdir ?? "dist";
        mkdirSync(dir, { recursive: true });
        writeFileSync(join(dir, "THIRD-PARTY-NOTICES.txt"), `${[HEAD, ...texts].join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
      });
    },
  };
}
