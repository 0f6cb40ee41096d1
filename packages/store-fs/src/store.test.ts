import { storeContract } from "@agentpack/core/testing";
import { test } from "vitest";
import { tempDir } from "#kit";
import { fsStore, initPack, locate } from "./index.ts";

async function open() {
  const place = await locate(tempDir());
  await initPack(place);
  return fsStore(place);
}

for (const { name, run } of storeContract) test(name, () => run(open));
