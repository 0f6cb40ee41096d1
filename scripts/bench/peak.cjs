// Preloaded into the command: prints its peak memory in KiB.
process.on("exit", () => require("node:fs").writeSync(2, `peak ${process.resourceUsage().maxRSS}\n`));
