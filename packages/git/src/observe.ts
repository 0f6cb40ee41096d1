// A resume asks for all of these at once. As one module they load in one step, and the rest works while git answers.
export { digestFiles } from "./files/digest.ts";
export { historySince } from "./repository/history.ts";
export { readState } from "./repository/state.ts";
export { scan } from "./scan/scan.ts";
