import type { Store } from "../../model/ports/store.ts";
import type { Settings } from "../../work/settings/settings.ts";

// These are not methods of the `Pack`, which refuses to work while a setting is wrong: they are how it is mended.

/** The dotted name of each setting. */
export const settingKeys = async (): Promise<{ name: string; choices: string[] }[]> =>
  (await import("../../work/settings/settings.ts")).names();

/** One setting, a group, or all of them, with their defaults. */
export const getSettings = async (store: Store, key?: string): Promise<Settings> =>
  (await import("../../work/settings/settings.ts")).get(store, key);

/** Sets a value as a person types it, or resets it when no word is given. The rest of the file stays as it is. */
export const setSetting = async (store: Store, key: string, words: string[]): Promise<Settings> =>
  (await import("../../work/settings/settings.ts")).set(store, key, words);
