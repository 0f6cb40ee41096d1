// Preloaded into each rehearsed command. It starts from the code that earlier ones compiled, and saves what it adds.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const vm = require("node:vm");

// Compiled code records V8's flags, which must stay the default ones.
require("node:v8").setFlagsFromString = () => {};
process.setMaxListeners(0);

vm.Script = class extends vm.Script {
  constructor(source, { filename }) {
    const file = join(process.env.COMPILED_CODE, basename(filename));
    super(source, { filename, cachedData: existsSync(file) ? readFileSync(file) : undefined });
    process.on("exit", () => writeFileSync(file, this.createCachedData()));
  }
};
