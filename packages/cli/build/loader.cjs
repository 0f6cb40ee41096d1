#!/usr/bin/env node
// The installed command. It loads the chunks itself, which skips Node's resolution and lets V8 use compiled code.
// Node's own compile cache does less well: it leaves out functions that are compiled when first called.
const fs = require("node:fs");
const { sep } = require("node:path");
const { Script } = require("node:vm");

const { entry, builtUnder } = BUILD;
const runtime = `${process.version}-${process.platform}-${process.arch}`;
/** The length of the index, the index, and each chunk's code. */
const cacheFile = `${__dirname}${sep}compiled-${entry.slice(-11, -3)}-${runtime}.bin`;
const command = process.argv.slice(2).find((word) => !word.startsWith("-"));
const loaded = new Map();

function readAt(fd, buffer, position) {
  if (fs.readSync(fd, buffer, 0, buffer.length, position) < buffer.length) throw new Error("cut short");
  return buffer;
}

function openCache() {
  try {
    const fd = fs.openSync(cacheFile);
    const length = readAt(fd, Buffer.allocUnsafe(4), 0).readUInt32LE();
    const { ranges, size, largest } = JSON.parse(readAt(fd, Buffer.allocUnsafe(length), 4).toString());
    // V8 is done with a chunk's code once it has read it, so one buffer serves them all.
    const buffer = Buffer.allocUnsafeSlow(largest);
    const codeOf = (id) => ranges[id] && readAt(fd, buffer.subarray(0, ranges[id][1]), 4 + length + ranges[id][0]);
    if (fs.fstatSync(fd).size === 4 + length + size) return { ranges, codeOf };
  } catch {
    // The source is compiled instead.
  }
  return { ranges: {}, codeOf: () => undefined };
}

const cache = openCache();

/** Adds the functions that this run has compiled. Those that never ran stay out, since loading them costs too. */
function saveCache() {
  const scratch = `${cacheFile}.${process.pid}`;
  try {
    const fd = fs.openSync(scratch, "wx");
    const [index, parts] = [{ ranges: {}, size: 0, largest: 0 }, []];
    for (const id of new Set([...Object.keys(cache.ranges), ...loaded.keys()])) {
      const code = loaded.get(id)?.script.createCachedData() ?? Buffer.from(cache.codeOf(id));
      index.ranges[id] = [index.size, code.length];
      index.size += code.length;
      index.largest = Math.max(index.largest, code.length);
      parts.push(code);
    }
    const head = Buffer.from(`....${JSON.stringify(index)}`);
    head.writeUInt32LE(head.length - 4);
    fs.writeFileSync(fd, Buffer.concat([head, ...parts]));
    // V8 does not check the code that it is given, so a crash must not leave a torn file.
    fs.fsyncSync(fd);
    fs.closeSync(fd);
    fs.renameSync(scratch, cacheFile);
  } catch {
    // An install that this user cannot write to starts from source.
    if (fs.existsSync(scratch)) fs.rmSync(scratch);
  }
}

// The build has rehearsed the commands that an agent waits for. Under another Node, each is kept as it first runs.
const learns = runtime !== builtUnder && ["hook", "mcp", "record", "resume", "status", "search"].includes(command);
let saves = learns && !builtUnder;
let flagsChanged = false;
if (learns) process.once("exit", () => saves && !flagsChanged && saveCache());

/**
 * A resume, status or search is over before optimised code pays for its making, so only much hotter code is to get it.
 * This waits until their last chunk is loaded, because a changed flag voids all compiled code. Later V8s lack the flag.
 */
function optimiseLater(id) {
  if (saves || !id.startsWith("./observe-") || !process.versions.v8.startsWith("11.")) return;
  const resumes = command === "hook" && [...loaded.keys()].some((other) => other.startsWith("./resume-"));
  if (!resumes && !["resume", "status", "search"].includes(command)) return;
  flagsChanged = true;
  require("node:v8").setFlagsFromString("--interrupt-budget=1500000");
}

function load(id) {
  if (!id.startsWith("./")) return require(id);
  if (loaded.has(id)) return loaded.get(id).exports;
  const filename = __dirname + sep + id.slice(2);
  const source = `(function(exports,require,module){${fs.readFileSync(filename, "utf8")}\n})`;
  const cachedData = cache.codeOf(id);
  saves ||= learns && !cachedData;
  // V8 turns down code made under other flags, and then compiles the source.
  const chunk = { exports: {}, script: new Script(source, { filename, cachedData }) };
  loaded.set(id, chunk);
  try {
    chunk.script.runInThisContext()(chunk.exports, load, chunk);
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
