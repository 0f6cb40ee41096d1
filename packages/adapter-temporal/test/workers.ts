import { createPack } from "@agentpack/core";
import { packOptions } from "@agentpack/node";
import { MockActivityEnvironment } from "@temporalio/testing";
import { DefaultLogger } from "@temporalio/worker";
import { folder, tempRepo } from "#kit";
import { createActivities } from "../src/index.ts";

let scheduled = 0;

/** A new activity. Running in it twice is a retry. */
export const activity = (info = {}) =>
  new MockActivityEnvironment(
    { activityId: String(++scheduled), scheduledTimestampMs: Date.now(), ...info },
    { logger: new DefaultLogger("ERROR") },
  );

export async function worker(repo, remote?: string, open = {}) {
  const options = await packOptions(repo.root, open);
  const pack = createPack(options);
  const { activities, wrap } = createActivities({ ...options, remote });
  const retry = (env, name, ...args) => env.run(activities[`agentpack.${name}`], ...args);
  const call = (name, ...args) => retry(activity(), name, ...args);
  return {
    ...repo,
    pack,
    call,
    retry,
    start: async (title = "Fix the total") => ({ task: (await call("startTask", { title })).task }),
    /** Runs a wrapped activity. */
    own: (ref, work, env = activity()) => env.run(wrap(work), ref),
    texts: async (ref, type) => (await pack.with(ref).replay({ types: [type] })).events.map(({ text }) => text),
  };
}

/** Two workers that share nothing but a bare remote, and any store that `open` names. */
export async function twoWorkers(open = {}) {
  const origin = tempRepo({ "a.txt": "base\n" });
  const remote = origin.path("../remote.git");
  origin.git("clone", "--bare", ".", remote);
  const clone = (name) => {
    origin.git("clone", remote, `../${name}`);
    return worker(folder(origin.path("..", name)), "origin", open);
  };
  return { a: await clone("a"), b: await clone("b"), remote };
}
