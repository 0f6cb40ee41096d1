export { type StoreCase, storeContract } from "./store-contract.ts";
export { type WorkspaceCase, type WorkspaceUnderTest, workspaceContract } from "./workspace-contract.ts";
