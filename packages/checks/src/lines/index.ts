export { readCommand } from "./read.ts";
export type { Check } from "./reading.ts";
