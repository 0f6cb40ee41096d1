import { openPack, tempRepo } from "#kit";

/** A project in which chats work as a client's hooks report it, on a clock that `wait` moves on. */
export async function project(files = { "src/pay.js": "send(order);\n", "web/cart.js": "cart\n" }) {
  const repo = tempRepo(files);
  let ahead = 0;
  let calls = 0;
  // Hooks skip work that has been slow. Time crawls while one runs, so that a busy machine changes nothing.
  let running = 0;
  let since = 0;
  const time = () => (running > 0 ? since + (Date.now() - since) / 50 : Date.now());
  const pack = await openPack(repo, { now: () => new Date(time() + ahead) });
  function hook(run) {
    if (running++ === 0) since = Date.now();
    return run().finally(() => running--);
  }

  function chat(id, client = "claude") {
    const own = pack.with({ client, chat: id });
    const tell = async (type, fields = {}, more = {}) =>
      (await hook(() => own.observe({ happening: { type, ...fields }, ...more }))).context ?? "";
    async function shell(command, act = () => {}, exitCode = 0, output = "") {
      const call = `call_${++calls}`;
      await tell("before-command", { call, command });
      const result = await act();
      return tell("after-command", { call, command, output: typeof result === "string" ? result : output, exitCode });
    }
    return {
      pack: own,
      tell,
      shell,
      start: (source = "startup") => tell("start", { source }),
      ask: (text) => tell("request", { text }),
      stop: (message = "Done.") => tell("stop", { message }),
      test: (exitCode) => shell("npm test", undefined, exitCode, exitCode ? "not ok 1 - charges once" : "ok 1"),
      async edit(path, text) {
        const before = await tell("before-edit", { paths: [path] });
        repo.write({ [path]: text });
        return before + (await tell("after-edit", { paths: [path], added: text }));
      },
    };
  }

  /** A chat that has been asked for something, and has made one edit. */
  async function begun(id, request, path = "src/pay.js") {
    const one = chat(id);
    await one.start();
    await one.ask(request);
    await one.edit(path, `// ${id}\n`);
    return one;
  }

  const wait = (minutes) => {
    ahead += minutes * 60_000;
  };
  const tasks = async () => (await pack.listTasks()).tasks;
  const resume = async (input) => (await pack.resume(input)).markdown;
  return { repo, pack, chat, begun, wait, tasks, resume };
}
