/** The kinds of check. */
export const FAMILIES = ["test", "lint", "typecheck", "build", "doctor", "release", "other"] as const;

export type Family = (typeof FAMILIES)[number];
