import type { Finding } from "../../base/error.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { GateResult } from "../../work/lifecycle/gate.ts";
import type { TaskSummary } from "../../work/lifecycle/list.ts";
import type { PassportResult } from "../../work/lifecycle/result.ts";
import type { UseCases } from "../use-case.ts";

export interface PassportMethods {
  startTask(input: Input<"startTask">): Promise<PassportResult>;
  updateTask(input: Input<"updateTask">): Promise<PassportResult>;
  /** Parks the current task, if need be, and takes up another here. It changes no file. */
  switchTask(input: Input<"switchTask">): Promise<PassportResult>;
  /** Takes up a closed task here, as `switchTask` does an open one. Its verification starts anew. */
  reopenTask(input: Input<"reopenTask">): Promise<PassportResult>;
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
  startTask: async () => (await import("../../work/lifecycle/start.ts")).startTask,
  updateTask: async () => (await import("../../work/lifecycle/update.ts")).updateTask,
  switchTask: async () => (await import("../../work/lifecycle/switch.ts")).switchTask,
  reopenTask: async () => (await import("../../work/lifecycle/switch.ts")).reopenTask,
  parkTask: async () => (await import("../../work/lifecycle/lifecycle.ts")).parkTask,
  blockTask: async () => (await import("../../work/lifecycle/lifecycle.ts")).blockTask,
  unblockTask: async () => (await import("../../work/lifecycle/switch.ts")).unblockTask,
  abandonTask: async () => (await import("../../work/lifecycle/lifecycle.ts")).abandonTask,
  verifyTask: async () => (await import("../../work/lifecycle/close.ts")).verifyTask,
  setRole: async () => (await import("../../work/lifecycle/roles.ts")).setRole,
  auditTask: async () => (await import("../../resume/audit.ts")).audit,
  gate: async () => (await import("../../work/lifecycle/gate.ts")).gate,
  closeTask: async () => (await import("../../work/lifecycle/close.ts")).closeTask,
  passport: async () => (await import("../../work/lifecycle/result.ts")).showPassport,
  listTasks: async () => (await import("../../work/lifecycle/list.ts")).listTasks,
};
