export { claimsInText } from "./read.ts";
