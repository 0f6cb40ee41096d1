export { readCommand } from "./read.ts";
export { type Check, NO_SIGNS, type Signs } from "./reading.ts";
