import { withSession } from "../mcp.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

export async function run({ startServer }, measure) {
  await measure(() => withSession(startServer, ({ initialize }) => initialize));
}
