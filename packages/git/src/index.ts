export { gitWorkspace } from "./workspace.ts";
