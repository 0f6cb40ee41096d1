import type { UseCases } from "../use-case.ts";

export type SecretsMethods = Record<never, never>;

export const secretsUseCases: UseCases<SecretsMethods> = {};
