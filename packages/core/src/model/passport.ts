import * as v from "valibot";

export const TASK_STATUSES = ["active", "parked", "blocked", "verifying", "completed", "abandoned"] as const;
/** The roles that a writer can have. */
export const ROLES = ["scout", "builder", "reviewer", "archivist"] as const;
export const RISKS = ["low", "medium", "high", "unknown"] as const;
export const LANE_STATUSES = ["pending", "active", "done"] as const;

export type TaskStatus = (typeof TASK_STATUSES)[number];
/** What a writer is there to do. */
export type Role = (typeof ROLES)[number];

export const mayEdit = (role: Role): boolean => role === "builder";

const texts = v.array(v.string());
const time = v.pipe(v.string(), v.isoTimestamp());

const laneSchema = v.object({ status: v.picklist(LANE_STATUSES), summary: v.optional(v.string(), "") });

export const verificationSchema = v.object({
  status: v.picklist(["unknown", "pending", "passed", "failed", "accepted"]),
  evidence: v.optional(texts, () => []),
  summary: v.optional(v.string(), ""),
});

const lane = v.optional(laneSchema);

/** One coherent piece of work, as `passport.json` holds it. */
export const passportSchema = v.object({
  schemaVersion: v.literal(1),
  id: v.pipe(v.string(), v.regex(/^task_./)),
  title: v.string(),
  objective: v.string(),
  status: v.picklist(TASK_STATUSES),
  createdAt: time,
  updatedAt: time,
  closedAt: v.optional(v.nullable(v.string()), null),
  branch: v.nullable(v.string()),
  baseHead: v.nullable(v.string()),
  currentHead: v.optional(v.nullable(v.string()), null),
  worktree: v.string(),
  constraints: v.optional(texts, () => []),
  writeScope: texts,
  nextActions: texts,
  tags: v.optional(texts, () => []),
  risk: v.optional(v.picklist(RISKS), "unknown"),
  roles: v.optional(v.object({ scout: lane, builder: lane, reviewer: lane, archivist: lane }), () => ({})),
  verification: v.optional(verificationSchema, () => ({ status: "unknown" as const })),
  blockedReason: v.optional(v.string()),
  /** Nobody started it: a chat's first edit did. */
  automatic: v.optional(v.literal(true)),
});

/** A task's present state, folded from its ledger. */
export type Passport = v.InferOutput<typeof passportSchema>;
export type Verification = v.InferOutput<typeof verificationSchema>;
