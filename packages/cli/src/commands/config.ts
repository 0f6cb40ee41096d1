import { oneLine } from "@agentpack/core";
import { getSettings, type Setting, setSetting, settingKeys } from "@agentpack/core/internal";
import { command, type Group } from "../args/command.ts";
import { columns } from "../format/layout.ts";

const shown = (value: unknown): string =>
  value === null ? "" : oneLine(typeof value === "string" ? value : JSON.stringify(value));

const table = (settings: Setting[]): string =>
  columns(
    settings.map(({ key, value, isDefault }) => [
      oneLine(key),
      value === null ? "(not set)" : shown(value) + (isDefault ? " (default)" : ""),
    ]),
  ).join("\n");

const names = async () => (await settingKeys()).map(({ name }) => ({ word: name }));
const namesAndValues = async () => (await settingKeys()).map(({ name, choices }) => ({ word: name, next: choices }));

const get = command({
  description: "Show one setting, or all of them with their defaults",
  examples: ["config get", "config get checkpoint.keepAuto"],
  args: {
    key: {
      description: "A setting such as chats.record, or a group such as chats",
      optional: true,
      suggestions: names,
    },
  },
  async run({ key }, { openSilently }) {
    const { settings, findings } = await getSettings((await openSilently(".")).store, key);
    const one = settings.find((setting) => setting.key.toLowerCase() === key?.toLowerCase());
    return { json: { ...one, settings, findings }, text: one ? shown(one.value) : table(settings), findings };
  },
});

const set = command({
  description: "Change a setting; without a value, reset it",
  examples: ["config set gateMode block", 'config set evidence.ignore docs "*.md"', "config set gateMode"],
  args: {
    key: { description: "A setting, such as chats.record", suggestions: namesAndValues },
    value: { description: "The new value; for a list, all its items or a JSON array", type: "words", optional: true },
  },
  async run({ key, value }, { ensurePack, openSilently }) {
    await ensurePack();
    const { settings, findings } = await setSetting((await openSilently(".")).store, key, value);
    const one = settings.find((setting) => setting.key.toLowerCase() === key?.toLowerCase());
    return { json: { ...one, settings, findings }, text: table(settings), findings };
  },
});

export const config: Group = {
  description: "Show or change the pack's settings",
  examples: [get.examples[0], set.examples[0]],
  commands: { get, set },
};
