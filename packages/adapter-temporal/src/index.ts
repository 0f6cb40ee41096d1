export { createActivities, type PackActivities, type PackActivitiesOptions, type TaskContext } from "./activities.ts";
export type { TaskRef } from "./contract.ts";
