import { isTerminal, STDERR, write } from "./descriptors.ts";

const QUIET_MS = 1000;
const FRAME_MS = 120;
const FRAMES = "|/-\\";

let drawn = false;
let detail = "";

/** Says how far the work has come, and lets the next frame be drawn. */
export function showProgress(text: string): Promise<void> {
  detail = ` ${text}`;
  return new Promise((resolve) => setImmediate(resolve));
}

/** Makes room for a line of output. The next frame draws itself again. */
export function eraseProgress(): void {
  if (drawn) write(STDERR, "\r\x1b[K");
  drawn = false;
}

/** Shows a sign of life on a terminal once the work has lasted a second. */
export async function withProgress<T>(label: string, work: () => Promise<T>): Promise<T> {
  const start = Date.now();
  let frame = 0;
  const draw = () => {
    if (frame === 0 && (process.env.TERM === "dumb" || !isTerminal(STDERR))) return;
    const seconds = Math.floor((Date.now() - start) / 1000);
    write(STDERR, `\r${FRAMES[frame++ % FRAMES.length]} ${label}${detail} ${seconds}s\x1b[K`);
    drawn = true;
    timer = setTimeout(draw, FRAME_MS).unref();
  };
  let timer = setTimeout(draw, QUIET_MS).unref();
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    eraseProgress();
  }
}
