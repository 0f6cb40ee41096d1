import { Readable, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import type { Settings } from "../options.ts";
import { createApp } from "./app.ts";
import { createRunning } from "./running.ts";

/** Serves the pipeline on stdio. Resolves once stdin has closed or `signal` has aborted, and every run has unwound. */
export async function serveAcp(settings: Settings, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  // A dependency's log line must not get among the messages.
  globalThis.console = new console.Console(process.stderr);
  const running = createRunning();
  const stream = ndJsonStream(
    Writable.toWeb(process.stdout),
    Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
  );
  const connection = createApp(settings, running).connect(stream);
  await Promise.race([
    connection.closed,
    new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true })),
  ]);
  await running.stopAll();
  // Lets the last `cancelled` answers be written.
  await setImmediate();
  connection.close();
  process.stdin.destroy();
}
