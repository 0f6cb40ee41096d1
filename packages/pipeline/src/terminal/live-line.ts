const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

interface LiveLine {
  /** False where there is no terminal to draw on. */
  start(label: string): boolean;
  detail(text: string): void;
  /** Makes room for other output. The line comes back beneath it. */
  clear(): void;
  stop(): void;
}

export function liveLine(): LiveLine {
  const { stderr } = process;
  let timer: NodeJS.Timeout | undefined;
  let latest = "";
  const clear = () => void (timer && stderr.write("\r\x1b[2K"));
  const stop = () => {
    clear();
    clearInterval(timer);
    timer = undefined;
  };
  return {
    clear,
    stop,
    detail(text) {
      latest = text;
    },
    start(label) {
      stop();
      if (!stderr.isTTY || process.env.TERM === "dumb") return false;
      const started = Date.now();
      latest = "";
      timer = setInterval(() => {
        const elapsed = Date.now() - started;
        const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
        // With wrapping off, a long line is cut whatever the width of its characters.
        stderr.write(`\r\x1b[2K\x1b[?7l${frame} ${label} ${Math.floor(elapsed / 1000)} s  ${latest}\x1b[?7h`);
      }, FRAME_MS).unref();
      return true;
    },
  };
}
