export { FAMILIES, type Family } from "./families.ts";
