import * as v from "valibot";
import type { Finding } from "../base/error.ts";
import { maybeText } from "../base/input/fields.ts";
import { parseInput } from "../base/input/parse.ts";
import type { EnvFile } from "../base/redaction/environment.ts";
import { createRedactor, type Redact, type RedactorOptions } from "../base/redaction/redactor.ts";
import type { Config } from "../model/config.ts";
import { readConfig } from "../model/config-read.ts";
import { ROLES, type Role } from "../model/passport.ts";
import type { Clients } from "../model/ports/chats.ts";
import type { LedgerId, Store } from "../model/ports/store.ts";
import type { Progress, Workspace } from "../model/ports/workspace.ts";
import type { History } from "./history.ts";

/** Who is calling, and about which task. */
export interface Caller {
  /** A task other than the current one: its id, a unique prefix, or its slug. */
  task?: string;
  role?: Role;
  client?: string;
  chat?: string;
  /** Leaves out all that was said in chats, for what may leave the machine. */
  withoutChats?: boolean;
  /** Hears of things that stop nothing, such as a damaged ledger line. */
  onWarning?: (warning: Finding) => void;
  /** Hears how far a snapshot, restore or collection has come. */
  onProgress?: (progress: Progress) => void;
  /** Starts `collectStorage({ write: true })` elsewhere when it is due. Without it, the checkpoint that finds it due waits. */
  collectApart?: () => void | Promise<void>;
}

/** The drivers and callbacks that `createPack` takes. */
export interface PackOptions extends Caller {
  store: Store;
  workspace: Workspace;
  /** Reads transcripts, and tells a chat that was killed from one at work. Without it, only hooks are heard. */
  clients?: Clients;
  /** The process that an observed agent runs in, as `clients` takes it, where `observe` is told of no other. */
  process?: string;
  now?: () => Date;
  /** The source of ids. Defaults to Web Crypto. */
  randomBytes?: (length: number) => Uint8Array;
  /** Counts a resume's tokens. Defaults to an estimate that errs high. */
  countTokens?: (text: string) => number;
  /**
   * The drivers of another project's pack, for roots. `dir` is absolute, where it may hold `..`, or starts with `~/`.
   * Core only reads through them.
   */
  openRoot?: (dir: string) => Promise<{ store: Store; workspace: Workspace }>;
}

/** All that one use case works with. */
export interface Context extends PackOptions {
  now: () => Date;
  randomBytes: (length: number) => Uint8Array;
  config: Config;
  /** The use case records something, so it must not guess which task is meant. */
  writes?: boolean;
  redact: Redact;
  /** Has `redact` look for `.env*` files again, after something that may have made or found one. */
  learnSecrets(): void;
  warn(warning: Finding): void;
  /** Ledgers as last read, so that a long-lived pack reads only what is new. */
  histories: Map<LedgerId, History>;
}

const callerSchema = v.object({
  task: maybeText,
  role: v.optional(v.picklist(ROLES)),
  client: maybeText,
  chat: maybeText,
});

export const redactorOptions = ({ runner }: Workspace, config: Config): RedactorOptions => ({
  environment: runner.environment(),
  envFiles: runner.envFiles?.(),
  names: config.redactions,
  patterns: config.redactPatterns,
});

export async function openContext(options: PackOptions, histories: Context["histories"]): Promise<Context> {
  parseInput(callerSchema, options);
  const { config, ignored } = await readConfig(options.store);
  await options.store.upkeep?.();
  for (const warning of ignored) options.onWarning?.(warning);
  const warned = new Set<string>();
  const envFiles: EnvFile[] = [];
  let redactor: Redact | undefined;
  const redact: Redact = (text) => {
    if (!redactor) {
      const rules = redactorOptions(options.workspace, config);
      envFiles.push(...(rules.envFiles ?? []));
      redactor = createRedactor({ ...rules, envFiles });
    }
    return redactor(text);
  };
  return {
    ...options,
    now: options.now ?? (() => new Date()),
    randomBytes: options.randomBytes ?? ((length) => crypto.getRandomValues(new Uint8Array(length))),
    config,
    histories,
    redact,
    learnSecrets() {
      redactor = undefined;
    },
    warn(warning) {
      if (warned.has(warning.message)) return;
      warned.add(warning.message);
      options.onWarning?.(warning);
    },
  };
}
