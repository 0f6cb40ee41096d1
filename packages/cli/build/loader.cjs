#!/usr/bin/env node
// The installed command. It loads the chunks itself, which skips Node's resolution and lets V8 use compiled code.
const { readFileSync } = require("node:fs");
const { sep } = require("node:path");
const { Script } = require("node:vm");

const { entry, wrapper, cache } = BUILD;
const loaded = new Map();

function readCache() {
  if (cache.runtime !== `${process.version} ${process.platform} ${process.arch}`) return undefined;
  try {
    const bytes = readFileSync(__dirname + sep + cache.file);
    return bytes.length === cache.size ? bytes : undefined;
  } catch {
    return undefined;
  }
}

const compiled = readCache();

/**
 * A resume is over before optimised code pays for its making, so only much hotter code is to get it. This waits until
 * the resume's last chunk is loaded, because a changed flag voids all compiled code. Later V8s lack the flag.
 */
function optimiseLater(id) {
  if (!id.startsWith("./observe-") || !process.versions.v8.startsWith("11.")) return;
  if (![...loaded.keys()].some((other) => other.startsWith("./resume-"))) return;
  require("node:v8").setFlagsFromString("--interrupt-budget=1500000");
}

function load(id) {
  if (!id.startsWith("./")) return require(id);
  if (loaded.has(id)) return loaded.get(id).exports;
  const filename = __dirname + sep + id.slice(2);
  const range = cache.ranges[id];
  // V8 turns down code made under other flags, and then compiles the source.
  const cachedData = range && compiled?.subarray(range[0], range[1]);
  const script = new Script(wrapper[0] + readFileSync(filename, "utf8") + wrapper[1], { filename, cachedData });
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

load(entry);
