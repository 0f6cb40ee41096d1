import type { SecretsRedaction } from "../../exchange/secrets/redact.ts";
import type { SecretScan } from "../../exchange/secrets/scan.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { UseCases } from "../use-case.ts";

export interface SecretsMethods {
  /** Where the pack holds what today's rules would redact, without the text itself. Needs no write access. */
  scanSecrets(input?: Input<"scanSecrets">): Promise<SecretScan>;
  /** Shows what would be redacted from the records; with `write`, redacts it. Snapshots stay as they are. */
  redactSecrets(input?: Input<"redactSecrets">): Promise<SecretsRedaction>;
}

export const secretsUseCases: UseCases<SecretsMethods> = {
  scanSecrets: async () => (await import("../../exchange/secrets/scan.ts")).scanSecrets,
  redactSecrets: async () => (await import("../../exchange/secrets/redact.ts")).redactSecrets,
};
