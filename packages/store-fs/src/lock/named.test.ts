import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { expect, test } from "vitest";
import { tempDir } from "#kit";
import { packLock } from "./named.ts";

const now = { waitMs: 0, busy: (holder) => new AgentpackError("locked", `Held by ${holder}.`, "") };

test("a lock has one holder, who is named, and leaves other locks free", async () => {
  const dir = tempDir();
  const lock = packLock(dir, "jobs/a");
  await lock.hold(now, async () => {
    await expect(lock.hold(now, async () => {})).rejects.toThrow(`Held by process ${process.pid} on`);
    expect(await packLock(dir, "jobs/b").hold(now, async () => "free")).toBe("free");
  });
  expect(lock.holder()).toBeUndefined();
});

test("a share lasts until it is released, and a dead process's is cleared", () => {
  const dir = tempDir();
  const lock = packLock(dir, "pins");
  const share = lock.share("abc");
  const [token] = readdirSync(join(dir, "pins"));
  writeFileSync(join(dir, "pins", token.split("_").with(1, "99999999").join("_")), "");
  expect(lock.shares()).toMatchObject([{ label: "abc" }]);
  share.release();
  expect(readdirSync(join(dir, "pins"))).toEqual([]);
  expect(share.confirm).toThrow("lost its lock");
});
