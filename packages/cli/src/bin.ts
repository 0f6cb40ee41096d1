#!/usr/bin/env node
import { agentpack } from "./commands/index.ts";
import { main } from "./main.ts";

// No top-level await: the build is CommonJS.
main(agentpack, process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
