/** Patterns only ever see this much of a line, which keeps reading linear in the size of the text. */
const MAX_LINE = 400;

const PNPM =
  /^((?:\.|[\w@][\w@./-]*) (?:pre|post)?(?:test|lint|build|check|type|tsc|e2e|ci|verify|unit|cov)[\w:-]*):(?: |$)/;
const PNPM_START = /^([\w@.][\w@./-]* [\w:-]+)\$ /;
const TURBO = /^((?:@[\w.-]+\/)?[\w-]+:[a-z][\w-]*(?::[a-z][\w-]*)*):(?: |$)/;
const NX_START = /^> nx run ([\w@./-]+):/;
const LABEL = /^([\w@./-]+(?: [\w:-]+)?):(?: |$)/;

interface Streams {
  /** All lines in order, without their prefixes. */
  lines: string[];
  /** The lines of each package by its prefix, and those with no prefix under "". */
  byPrefix: Map<string, string[]>;
}

/** Untangles what pnpm -r, turbo and nx interleave. */
export function splitStreams(text: string): Streams {
  const streams: Streams = { lines: [], byPrefix: new Map() };
  const announced = new Set<string>();
  for (const raw of text.replace(/^\uFEFF/, "").split("\n")) {
    const full = raw.slice(0, MAX_LINE).trimEnd();
    const name = (PNPM_START.exec(full) ?? NX_START.exec(full))?.[1];
    if (name) announced.add(name);
    const label = LABEL.exec(full);
    const prefix = announced.has(label?.[1] ?? "") ? label : (PNPM.exec(full) ?? TURBO.exec(full));
    const line = full.slice(prefix?.[0].length ?? 0);
    const key = prefix?.[1] ?? "";
    const stream = streams.byPrefix.get(key) ?? [];
    streams.byPrefix.set(key, stream);
    stream.push(line);
    streams.lines.push(line);
  }
  return streams;
}
