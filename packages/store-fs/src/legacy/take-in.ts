import { accessSync, constants, existsSync, readFileSync, statSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { AgentpackError, decodeText, type LedgerId, type Place, type Store } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { explained } from "../disk/errors.ts";
import { makeFolders } from "../disk/files.ts";
import { replaceFile } from "../disk/temp.ts";
import { isOlderLayout, OLDER, PACK_FORMAT } from "../format.ts";
import { CONFIG, ledgerFile, packPath } from "../layout.ts";
import { readOlderState } from "./state.ts";

function keepCopy(packDir: string, path: string, bytes: Buffer): void {
  const copy = packPath(packDir, `${OLDER}/${path}`);
  makeFolders(packDir, dirname(copy));
  replaceFile(packDir, copy, bytes, true);
}

/** A commit that cannot be made goes to the spool, which takes no settings. So this one must fail before. */
function checkWritable(packDir: string, ledger: LedgerId): void {
  const file = packPath(packDir, ledgerFile(ledger));
  for (const path of [dirname(file), file].filter(existsSync)) accessSync(path, constants.W_OK);
}

/** The user's own text, comments included, with one field more. The object has another field for it to precede. */
const withFormat = (text: string): string =>
  text.replace(
    /^((?:\s|\/\/.*[\r\n]|\/\*[\s\S]*?\*\/)*\{)(\s*)/,
    (_, opening, gap) => `${opening}${gap}"packFormat": ${PACK_FORMAT},${gap}`,
  );

/** Takes an older pack's state into its ledgers. One commit holds the events, the end of the old files and the format. */
export async function takeIn(store: Store, place: Place): Promise<void> {
  const { packDir } = place;
  try {
    await store.transact(async (transaction) => {
      const settings = await store.config();
      if (!isOlderLayout(settings)) return;
      const state = await readOlderState(store, place, settings);
      const { append = [], files = [] } = state?.change ?? {};
      const config = explained("read", packDir, () => readFileSync(packPath(packDir, CONFIG)));
      explained("write", packDir, () => {
        for (const { ledger } of state ? append : [{ ledger: null }]) checkWritable(packDir, ledger);
        if (state)
          for (const [path, bytes] of [...state.originals, [CONFIG, config] as const]) keepCopy(packDir, path, bytes);
      });
      await transaction.commit({ append, files: [...files, { path: CONFIG, text: withFormat(decodeText(config)) }] });
      for (const file of files.map(({ path }) => packPath(packDir, path))) {
        attempt(() => statSync(file).size === 0 && unlinkSync(file));
      }
    });
  } catch (error) {
    // The write itself goes on: it waits in the spool, or fails for the same reason. The pack still reads whole.
    if (!(error instanceof AgentpackError && error.code === "read-only")) throw error;
  }
}
