import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { SecretsRedaction } from "./redact.ts";
import type { SecretScan } from "./scan.ts";

export interface SecretsMethods {
  /** Where the pack holds what today's rules would redact, without the text itself. Needs no write access. */
  scanSecrets(input?: Input<"scanSecrets">): Promise<SecretScan>;
  /** Shows what would be redacted from the records; with `write`, redacts it. Snapshots stay as they are. */
  redactSecrets(input?: Input<"redactSecrets">): Promise<SecretsRedaction>;
}

export const secretsUseCases: UseCases<SecretsMethods> = {
  scanSecrets: async () => (await import("./scan.ts")).scanSecrets,
  redactSecrets: async () => (await import("./redact.ts")).redactSecrets,
};
