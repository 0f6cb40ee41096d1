export { FAMILIES, type Family } from "./families.ts";
export { isCode, isNamedAsTest, isSnapshot, isTestFile, isTestSetting, mayBeInput } from "./paths.ts";
