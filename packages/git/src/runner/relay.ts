import type { Readable, Writable } from "node:stream";

// After `| head` has left, a test run still finishes and is recorded. Only endless output gets a broken pipe.
const MAX_UNREAD_BYTES = 64 << 20;
// More than a pipe holds, so whatever comes beyond this after the exit is a background process's.
const MAX_BUFFERED_BYTES = 2 << 20;
const TICK_MS = 50;

interface Relay {
  /** Call once the command has exited. Waits for its output, but only `graceMs()` for a pipe that others keep open. */
  finish(graceMs: () => number): Promise<void>;
}

/** Reads one of the command's streams and passes it on to `sink`, no faster than the sink takes it. */
export function relay(
  source: Readable,
  sink: Writable | null,
  onChunk: (chunk: Buffer) => void,
  onCut: () => void,
): Relay {
  let bytes = 0;
  let brokenAt: number | null = null;
  let written = Promise.resolve();
  const closed = new Promise((resolve) => source.once("close", resolve));
  const broken = () => {
    brokenAt ??= bytes;
    source.resume();
  };

  sink?.on("error", broken);
  source.on("error", () => source.destroy());
  source.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    onChunk(chunk);
    if (sink && brokenAt === null) {
      source.pause();
      written = new Promise((resolve) => {
        sink.write(chunk, (error) => {
          if (error) broken();
          source.resume();
          resolve();
        });
      });
    } else if (brokenAt !== null && bytes - brokenAt > MAX_UNREAD_BYTES) {
      onCut();
      source.destroy();
    }
  });

  return {
    async finish(graceMs) {
      const bytesAtExit = bytes;
      let waited = 0;
      const timer = setInterval(() => {
        // Time spent on a slow reader is not held against the command's last output.
        if (!source.isPaused() || bytes - bytesAtExit > MAX_BUFFERED_BYTES) waited += TICK_MS;
        if (waited >= graceMs()) source.destroy();
      }, TICK_MS);
      await closed;
      clearInterval(timer);
      await written;
      // A failed write emits its error after its callback.
      await new Promise((resolve) => setImmediate(resolve));
      sink?.off("error", broken);
    },
  };
}
