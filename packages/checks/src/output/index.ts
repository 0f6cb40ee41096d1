export { readOutput } from "./read.ts";
export type { OutputReading, RunnerReport } from "./report.ts";
