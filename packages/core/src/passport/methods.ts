import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { TaskSummary } from "./list.ts";
import type { PassportResult } from "./result.ts";

export interface PassportMethods {
  startTask(input: Input<"startTask">): Promise<PassportResult>;
  updateTask(input: Input<"updateTask">): Promise<PassportResult>;
  closeTask(input?: Input<"closeTask">): Promise<PassportResult>;
  passport(input?: Input<"passport">): Promise<PassportResult>;
  listTasks(input?: Input<"listTasks">): Promise<{ tasks: TaskSummary[] }>;
}

export const passportUseCases: UseCases<PassportMethods> = {
  startTask: async () => (await import("./start.ts")).startTask,
  updateTask: async () => (await import("./update.ts")).updateTask,
  closeTask: async () => (await import("./close.ts")).closeTask,
  passport: async () => (await import("./result.ts")).showPassport,
  listTasks: async () => (await import("./list.ts")).listTasks,
};
