import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { BaseCheckpointSaver } from "@langchain/langgraph";

// Interrupts, errors and answers replace their earlier value. Other writes are kept from the first attempt.
const REPLACED = ["__error__", "__scheduled__", "__interrupt__", "__resume__"];

/**
 * A checkpointer that keeps nothing in memory and shares no code with MemorySaver. As database savers do, it stores a
 * channel's value only when its version changes.
 */
export class FileSaver extends BaseCheckpointSaver {
  constructor(path) {
    super();
    this.path = path;
  }

  read() {
    return existsSync(this.path)
      ? deserialize(readFileSync(this.path))
      : { rows: [], blobs: new Map(), writes: new Map() };
  }

  change(edit) {
    const data = this.read();
    edit(data);
    writeFileSync(this.path, serialize(data));
  }

  /** Unique, so that two forks of one checkpoint do not share a stored value. */
  getNextVersion(current) {
    return Math.floor(current ?? 0) + 1 + Math.random() / 2;
  }

  async *list({ configurable: { thread_id, checkpoint_ns = "", checkpoint_id } }) {
    const { rows, blobs, writes } = this.read();
    const load = ([type, bytes]) => this.serde.loadsTyped(type, bytes);
    const at = (id) => ({ configurable: { thread_id, checkpoint_ns, checkpoint_id: id } });
    for (const { thread, ns, id, parent, saved } of rows.toReversed()) {
      if (thread !== thread_id || ns !== checkpoint_ns || (checkpoint_id && id !== checkpoint_id)) continue;
      const { checkpoint, metadata } = await load(saved);
      for (const [channel, version] of Object.entries(checkpoint.channel_versions)) {
        const blob = blobs.get(`${thread} ${ns} ${channel} ${version}`);
        if (blob) checkpoint.channel_values[channel] = await load(blob);
      }
      const pending = [...writes.values()].filter((write) => write.id === id);
      const pendingWrites = await Promise.all(pending.map(async (w) => [w.task, w.channel, await load(w.value)]));
      yield { config: at(id), parentConfig: parent && at(parent), checkpoint, metadata, pendingWrites };
    }
  }

  async getTuple(config) {
    return (await this.list(config).next()).value;
  }

  async put({ configurable }, checkpoint, metadata, newVersions) {
    const { thread_id: thread, checkpoint_ns: ns = "", checkpoint_id: parent } = configurable;
    const saved = await this.serde.dumpsTyped({ checkpoint: { ...checkpoint, channel_values: {} }, metadata });
    for (const [channel, version] of Object.entries(newVersions)) {
      if (!(channel in checkpoint.channel_values)) continue;
      const blob = await this.serde.dumpsTyped(checkpoint.channel_values[channel]);
      this.change(({ blobs }) => blobs.set(`${thread} ${ns} ${channel} ${version}`, blob));
    }
    this.change(({ rows }) => rows.push({ thread, ns, id: checkpoint.id, parent, saved }));
    return { configurable: { thread_id: thread, checkpoint_ns: ns, checkpoint_id: checkpoint.id } };
  }

  async putWrites({ configurable: { checkpoint_id: id } }, writes, task) {
    for (const [index, [channel, raw]] of writes.entries()) {
      const value = await this.serde.dumpsTyped(raw);
      const key = `${id} ${task} ${REPLACED.includes(channel) ? channel : index}`;
      this.change(({ writes }) => {
        if (REPLACED.includes(channel) || !writes.has(key)) writes.set(key, { id, task, channel, value });
      });
    }
  }
}
