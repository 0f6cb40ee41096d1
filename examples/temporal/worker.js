// Run it inside a clone that is the worker's own. With DATABASE_URL, the workers keep their records there.
import { fileURLToPath } from "node:url";
import { createActivities } from "@agentpack/adapter-temporal";
import { packOptions } from "@agentpack/node";
import { postgresStore } from "@agentpack/store-postgres";
import { NativeConnection, Worker } from "@temporalio/worker";
import { writeCode, writeTest } from "./steps.js";

const url = process.env.DATABASE_URL;
const store = url ? (place) => postgresStore(place, { url, project: "greet" }) : undefined;
const { activities, wrap } = createActivities({ ...(await packOptions(".", { store })), remote: "origin" });

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS ?? "127.0.0.1:7233" }),
  taskQueue: "agentpack",
  workflowsPath: fileURLToPath(new URL("workflows.js", import.meta.url)),
  activities: { ...activities, writeCode: wrap(writeCode), writeTest: wrap(writeTest) },
});
await worker.run();
