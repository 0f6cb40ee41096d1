// Run it inside a clone that is the worker's own.
import { fileURLToPath } from "node:url";
import { createActivities } from "@agentpack/adapter-temporal";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, initPack, locate } from "@agentpack/store-fs";
import { NativeConnection, Worker } from "@temporalio/worker";
import { writeCode, writeTest } from "./steps.js";

const place = await locate(process.cwd());
await initPack(place, { gitignore: "local" });
const { activities, wrap } = createActivities({
  store: fsStore(place),
  workspace: gitWorkspace(place),
  remote: "origin",
});

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS ?? "127.0.0.1:7233" }),
  taskQueue: "agentpack",
  workflowsPath: fileURLToPath(new URL("workflows.js", import.meta.url)),
  activities: { ...activities, writeCode: wrap(writeCode), writeTest: wrap(writeTest) },
});
await worker.run();
