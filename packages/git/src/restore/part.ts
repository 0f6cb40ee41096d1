import type { Place, Restorer } from "@agentpack/core";

export const restorer = (_place: Place): Restorer => ({});
