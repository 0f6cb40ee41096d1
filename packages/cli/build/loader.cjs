#!/usr/bin/env node
// The installed command. It loads the chunks itself, which skips Node's resolution and lets V8 use compiled code.
const { fstatSync, openSync, readFileSync, readSync } = require("node:fs");
const { sep } = require("node:path");
const { Script } = require("node:vm");

const { entry, cache } = BUILD;
const loaded = new Map();

function openCache() {
  if (cache.runtime !== `${process.version} ${process.platform} ${process.arch}`) return undefined;
  try {
    const fd = openSync(__dirname + sep + cache.file);
    // V8 is done with a chunk's code once it has read it, so one buffer serves them all.
    return fstatSync(fd).size === cache.size ? { fd, buffer: Buffer.allocUnsafeSlow(cache.largest) } : undefined;
  } catch {
    return undefined;
  }
}

const compiled = openCache();

function codeOf(id) {
  const range = cache.ranges[id];
  if (!range || !compiled) return undefined;
  const code = compiled.buffer.subarray(0, range[1]);
  return readSync(compiled.fd, code, 0, code.length, range[0]) === code.length ? code : undefined;
}

/**
 * A resume, status or search is over before optimised code pays for its making, so only much hotter code is to get it.
 * This waits until their last chunk is loaded, because a changed flag voids all compiled code. Later V8s lack the flag.
 */
function optimiseLater(id) {
  if (!id.startsWith("./observe-") || !process.versions.v8.startsWith("11.")) return;
  const command = process.argv.slice(2).find((word) => !word.startsWith("-"));
  const resumes = command === "hook" && [...loaded.keys()].some((other) => other.startsWith("./resume-"));
  if (!resumes && !["resume", "status", "search"].includes(command)) return;
  require("node:v8").setFlagsFromString("--interrupt-budget=1500000");
}

function load(id) {
  if (!id.startsWith("./")) return require(id);
  if (loaded.has(id)) return loaded.get(id).exports;
  const filename = __dirname + sep + id.slice(2);
  const source = `(function(exports,require,module){${readFileSync(filename, "utf8")}\n})`;
  // V8 turns down code made under other flags, and then compiles the source.
  const script = new Script(source, { filename, cachedData: codeOf(id) });
  const chunk = { exports: {} };
  loaded.set(id, chunk);
  try {
    script.runInThisContext()(chunk.exports, load, chunk);
  } catch (error) {
    loaded.delete(id);
    throw error;
  }
  optimiseLater(id);
  return chunk.exports;
}

// Once nothing is left to do, there is no need to take the heap apart.
process.once("beforeExit", () => process.exit());

load(entry);
