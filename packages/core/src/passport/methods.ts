import type { Finding } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { GateResult } from "./gate.ts";
import type { TaskSummary } from "./list.ts";
import type { PassportResult } from "./result.ts";

export interface PassportMethods {
  startTask(input: Input<"startTask">): Promise<PassportResult>;
  updateTask(input: Input<"updateTask">): Promise<PassportResult>;
  /** Parks the current task, if need be, and takes up another here. It changes no file. */
  switchTask(input: Input<"switchTask">): Promise<PassportResult>;
  parkTask(input?: Input<"parkTask">): Promise<PassportResult>;
  blockTask(input: Input<"blockTask">): Promise<PassportResult>;
  unblockTask(input?: Input<"unblockTask">): Promise<PassportResult>;
  abandonTask(input?: Input<"abandonTask">): Promise<PassportResult>;
  verifyTask(input?: Input<"verifyTask">): Promise<PassportResult>;
  setRole(input: Input<"setRole">): Promise<PassportResult>;
  /** Every finding. `ok` means that there is none. */
  auditTask(): Promise<{ ok: boolean; findings: Finding[] }>;
  /** Judges edits to the given or staged files against scope, role and status. */
  gate(input?: Input<"gate">): Promise<GateResult>;
  closeTask(input?: Input<"closeTask">): Promise<PassportResult>;
  passport(input?: Input<"passport">): Promise<PassportResult>;
  listTasks(input?: Input<"listTasks">): Promise<{ tasks: TaskSummary[] }>;
}

export const passportUseCases: UseCases<PassportMethods> = {
  startTask: async () => (await import("./start.ts")).startTask,
  updateTask: async () => (await import("./update.ts")).updateTask,
  switchTask: async () => (await import("./switch.ts")).switchTask,
  parkTask: async () => (await import("./lifecycle.ts")).parkTask,
  blockTask: async () => (await import("./lifecycle.ts")).blockTask,
  unblockTask: async () => (await import("./switch.ts")).unblockTask,
  abandonTask: async () => (await import("./lifecycle.ts")).abandonTask,
  verifyTask: async () => (await import("./close.ts")).verifyTask,
  setRole: async () => (await import("./roles.ts")).setRole,
  auditTask: async () => (await import("../findings/audit.ts")).audit,
  gate: async () => (await import("./gate.ts")).gate,
  closeTask: async () => (await import("./close.ts")).closeTask,
  passport: async () => (await import("./result.ts")).showPassport,
  listTasks: async () => (await import("./list.ts")).listTasks,
};
