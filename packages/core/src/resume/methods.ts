import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { Resume } from "./resume.ts";
import type { Status } from "./status.ts";

export interface ResumeMethods {
  resume(input?: Input<"resume">): Promise<Resume>;
  status(): Promise<Status>;
}

export const resumeUseCases: UseCases<ResumeMethods> = {
  resume: async () => (await import("./resume.ts")).resume,
  status: async () => (await import("./status.ts")).status,
};
