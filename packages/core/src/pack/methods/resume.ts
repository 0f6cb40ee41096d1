import type { Input } from "../../model/inputs/all.ts";
import type { Resume } from "../../resume/resume.ts";
import type { Status } from "../../resume/status.ts";
import type { UseCases } from "../use-case.ts";

export interface ResumeMethods {
  resume(input?: Input<"resume">): Promise<Resume>;
  status(): Promise<Status>;
}

export const resumeUseCases: UseCases<ResumeMethods> = {
  resume: async () => (await import("../../resume/resume.ts")).resume,
  status: async () => (await import("../../resume/status.ts")).status,
};
