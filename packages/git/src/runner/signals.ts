import { spawn } from "node:child_process";

const SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

interface Witness {
  /** Whether it died of this signal. */
  saw(signal: NodeJS.Signals): Promise<boolean>;
  alive(): boolean;
  dismiss(): void;
}

/**
 * The command stays in our process group, so that it keeps the terminal, Ctrl-Z works, and killing the group leaves no
 * orphan. A signal to the group (Ctrl-C) then reaches it without us; one to our process id does not. Node cannot see
 * which it was, but an idle `cat` in the group can: it either still echoes, or has died of the signal.
 */
function startWitness(): Witness {
  // A console on Windows sends Ctrl-C to all of its processes.
  if (process.platform === "win32") return { saw: async () => true, alive: () => true, dismiss() {} };
  const child = spawn("/bin/sh", ["-c", "ulimit -c 0; exec cat"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
  });
  const death = new Promise<string | null>((resolve) => {
    child.on("exit", (_code, signal) => resolve(signal));
    child.on("error", () => resolve(null));
  });
  child.stdin.on("error", () => {});
  return {
    async saw(signal) {
      const echo = new Promise<null>((resolve) => child.stdout.once("data", () => resolve(null)));
      child.stdin.write("\n");
      return (await Promise.race([death, echo])) === signal;
    },
    alive: () => child.signalCode === null && child.exitCode === null,
    dismiss: () => void child.kill("SIGKILL"),
  };
}

/**
 * Keeps ending signals from ending this process, until the result is called. `noticed` hears of each at once, and
 * `pass` when it is known whether the whole process group got it.
 */
export function catchSignals(
  noticed: (signal: NodeJS.Signals) => void,
  pass: (signal: NodeJS.Signals, groupHasIt: boolean) => void,
): () => void {
  let witness = startWitness();
  let queue = Promise.resolve();
  let released = false;

  function handle(signal: NodeJS.Signals) {
    noticed(signal);
    queue = queue.then(async () => {
      const groupHasIt = await witness.saw(signal);
      if (released) return;
      if (!witness.alive()) witness = startWitness();
      pass(signal, groupHasIt);
    });
  }

  for (const signal of SIGNALS) process.on(signal, handle);
  return () => {
    released = true;
    for (const signal of SIGNALS) process.off(signal, handle);
    witness.dismiss();
  };
}
