// Runs one agent as the pipeline does, in a process whose whole environment the test chose. SIGTERM aborts it.
import { text } from "node:stream/consumers";
import { runAgent } from "../../src/agent/run.ts";

const request = JSON.parse(await text(process.stdin));
const stop = new AbortController();
process.on("SIGTERM", () => stop.abort(new Error("stopped by the user")));
const outputs: unknown[] = [];
const settled = await runAgent({ ...request, signal: stop.signal, onOutput: (output) => outputs.push(output) }).then(
  (answer) => ({ answer }),
  (error) => ({ error: { code: error.code, message: error.message, hint: error.hint } }),
);
console.log(JSON.stringify({ ...settled, outputs, peakMb: process.resourceUsage().maxRSS / 1024 }));
