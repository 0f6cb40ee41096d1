// Preloaded into the built command. It numbers the file operations that change the disk. At number FAULT_AT it kills
// the process (FAULT=crash), or fills the disk for good (FAULT=full). Each operation is listed on descriptor 3.
const fs = require("node:fs");

const { FAULT, FAULT_AT } = process.env;
/** In place of a number, a pattern picks the first operation that matches. */
const PATTERN = FAULT_AT.startsWith("/") && new RegExp(FAULT_AT.slice(1, -1));
const { writeSync, existsSync } = fs;
const { O_CREAT, O_TRUNC } = fs.constants;

const WRITES = ["write", "writev", "writeFile", "appendFile"];
const FLUSHES = ["fsync", "fdatasync"];
const NAMES = ["open", "mkdir", "mkdtemp", "rename", "link", "symlink", "copyFile", "cp"];
/** These need no room, so they still work on a full disk. */
const FREE = ["unlink", "rm", "rmdir", "truncate", "ftruncate"].concat(
  ["chmod", "chown", "utimes"].flatMap((name) => [name, `f${name}`, `l${name}`]),
);

const paths = new Map();
let count = 0;
let full = false;
let nested = false;

const inProject = `${process.cwd()}/`;
const report = (line) => writeSync(3, `${line}\n`);
const pathOf = (target) => (typeof target === "number" ? paths.get(target) : (paths.get(target?.fd) ?? String(target)));

function changesDisk(name, [target, flags]) {
  // A descriptor that was not opened here is a pipe.
  if (pathOf(target) === undefined) return false;
  if (name === "open")
    return typeof flags === "number" ? Boolean(flags & (O_CREAT | O_TRUNC)) : /[wa]/.test(flags ?? "");
  if (name === "mkdir") return !existsSync(target);
  return name !== "rm" || existsSync(target);
}

/** Counts one point, and says whether the fault is due there. */
function point(name, label) {
  // A kill before a flush leaves the same files as one after it.
  const counts = FAULT === "full" ? !FREE.includes(name) : !FLUSHES.includes(name);
  const due = counts && (PATTERN ? PATTERN.test(label) : ++count === Number(FAULT_AT));
  report(`${due ? "!" : counts ? "+" : "-"} ${label}`);
  return due;
}

function strike() {
  if (FAULT === "crash") process.kill(process.pid, "SIGKILL");
  full = true;
}

const noSpace = (syscall) =>
  Object.assign(new Error(`ENOSPC: no space left on device, ${syscall}`), { code: "ENOSPC", errno: -28, syscall });

/** Writes the first half of the data, and returns its length. */
function writeHalf(name, [target, data, offset]) {
  const bytes = Buffer.concat([data].flat().map((part) => Buffer.from(part)));
  const rest = name === "write" && typeof data !== "string" ? bytes.subarray(offset ?? 0) : bytes;
  const half = rest.subarray(0, rest.length >> 1);
  fs.writeFileSync(target?.fd ?? target, half, { flag: name === "appendFile" ? "a" : "w" });
  return half.length;
}

/** Throws or kills where the fault is due. A number stands in for the call's result. */
function intercept(name, args) {
  if (!changesDisk(name, args)) return undefined;
  const label = `${name} ${pathOf(["rename", "symlink"].includes(name) ? args[1] : args[0])}`.replace(inProject, "");
  if (!full && point(name, label)) strike();
  if (!full && WRITES.includes(name) && args[1].length > 1 && point(name, `half of ${label}`)) {
    const written = writeHalf(name, args);
    strike();
    if (name === "write") return written;
  }
  // Opening a file that exists needs no room.
  if (full && !FREE.includes(name) && !(name === "open" && existsSync(args[0]))) throw noSpace(name);
  // No power is cut here, so a real flush would only cost time.
  return FLUSHES.includes(name) ? 0 : undefined;
}

/** Node builds some calls from others, which must not count again. */
function outermost(call) {
  nested = true;
  try {
    return call();
  } finally {
    nested = false;
  }
}

const FORMS = {
  sync(name, real, args) {
    const result = intercept(name, args) ?? real(...args);
    if (name === "open") paths.set(result, String(args[0]));
    return result;
  },
  callback(name, real, args) {
    const done = args.pop();
    try {
      const short = intercept(name, args);
      if (short !== undefined) return process.nextTick(done, null, short);
    } catch (error) {
      return process.nextTick(done, error);
    }
    return real(...args, (error, result, ...rest) => {
      if (name === "open" && !error) paths.set(result, String(args[0]));
      done(error, result, ...rest);
    });
  },
  async promise(name, real, args) {
    const short = intercept(name, args);
    const result = short === undefined ? await real(...args) : { bytesWritten: short };
    if (name === "open") watchHandle(result, String(args[0]));
    return result;
  },
};

function watchHandle(handle, path) {
  paths.set(handle.fd, path);
  const methods = { sync: "fsync", datasync: "fdatasync", truncate: "ftruncate", chmod: "fchmod" };
  for (const [method, name] of [...Object.entries(methods), ...WRITES.map((name) => [name, name])]) {
    const real = handle[method].bind(handle);
    handle[method] = (...args) =>
      outermost(() => FORMS.promise(name, (_, ...rest) => real(...rest), [handle, ...args]));
  }
}

function patch(owner, key, name, form) {
  const real = owner[key];
  if (!real) return;
  owner[key] = (...args) => (nested ? real(...args) : outermost(() => form(name, real, args)));
}

for (const name of [...WRITES, ...FLUSHES, ...NAMES, ...FREE]) {
  patch(fs, `${name}Sync`, name, FORMS.sync);
  patch(fs, name, name, FORMS.callback);
  patch(fs.promises, name, name, FORMS.promise);
}
