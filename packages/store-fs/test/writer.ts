// A process that writes to a pack as its one argument says. It prints each id once that write is acknowledged.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { fsStore, initPack, locate } from "../src/index.ts";
import { changeFor } from "./changes.ts";

const { name = "w", count = 1, kind = "line", size = 0, hold, init, uid, signalAt } = JSON.parse(process.argv[2]);
const print = fs.writeSync;
const say = (text) => print(1, `${text}\n`);

/** Kills this process before its nth change to the disk. A write is first made in part. */
function dieAtStep(step) {
  let calls = 0;
  for (const call of ["writeSync", "fsyncSync", "renameSync", "unlinkSync", "mkdirSync", "rmdirSync"]) {
    const original = fs[call];
    fs[call] = (...args) => {
      if (++calls !== step) return original(...args);
      if (call === "writeSync") original(args[0], args[1].subarray(0, Math.floor(args[1].length * 0.7)));
      process.kill(process.pid, "SIGKILL");
    };
  }
  syncBuiltinESMExports();
}

try {
  if (uid) process.setuid(uid);
  const place = await locate(process.cwd());
  const store = fsStore(place);
  if (init) say((await initPack(place)).created);
  if (uid) say(`read ${(await store.read(null)).events.length}`);
  if (signalAt) dieAtStep(signalAt);
  let page = null;
  let highest = 0;
  for (let n = 0; n < count; n++) {
    const id = `${name}-${n}`;
    await store.transact(async (transaction) => {
      if (hold) {
        say("holding");
        await new Promise((resolve) => process.stdin.on("end", resolve).resume());
      }
      page = await store.read(null, page?.cursor);
      for (const event of page.events) highest = Math.max(highest, event.seq);
      await transaction.commit(changeFor(kind, id, highest + 1, size));
    });
    say(id);
  }
} catch (error) {
  say(`error ${error.code ?? error.stack}`);
  process.exitCode = 1;
}
